sources = files(
  'encode_cases.cpp', 'operations_oracle.cpp', 'oracle.cpp', 'profile.cpp', 'record_cases.cpp', 'samples.cpp',
  'second_life_cases.cpp',
)
