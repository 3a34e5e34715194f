sources = files(
  'bake.cpp', 'bake_cases.cpp', 'bake_oracle.cpp', 'surface.cpp',
  'bones.cpp', 'offset.cpp', 'profile.cpp', 'skin.cpp', 'skin_cases.cpp',
)
