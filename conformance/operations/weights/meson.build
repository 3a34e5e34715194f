sources = files(
  'encode_cases.cpp', 'operations_oracle.cpp', 'oracle.cpp', 'profile.cpp', 'record_cases.cpp', 'samples.cpp',
  'run_cases.cpp', 'run_samples.cpp', 'runs_oracle.cpp', 'second_life_cases.cpp',
)
sources += files('random.cpp', 'random_parts.cpp')
