sources = files(
  'clock_oracle.cpp', 'recall_cases.cpp',
  'profile.cpp', 'field_oracle.cpp', 'host_oracle.cpp', 'mesh_oracle.cpp', 'surface_oracle.cpp',
  'field_cases.cpp', 'mesh_cases.cpp', 'rebase_cases.cpp', 'sample_cases.cpp',
  'field_sweeps.cpp', 'host_sweeps.cpp', 'surface_sweeps.cpp',
)
