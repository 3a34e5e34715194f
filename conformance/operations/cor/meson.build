sources = files(
  'bake_cases.cpp', 'bake_oracle.cpp', 'bake_run_cases.cpp', 'bones_cases.cpp', 'bones_oracle.cpp',
  'offset_cases.cpp', 'offset_oracle.cpp', 'profile.cpp', 'samples.cpp', 'skin_cases.cpp', 'skin_oracle.cpp', 'surface.cpp',
)
sources += files('random.cpp')
