sources = files(
  'bake.cpp', 'bake_cases.cpp', 'bones.cpp', 'offset.cpp', 'profile.cpp', 'skin.cpp', 'skin_cases.cpp', 'surface.cpp',
)
