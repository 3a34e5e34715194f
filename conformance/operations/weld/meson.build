sources = files(
  'apply_oracle.cpp', 'border_oracle.cpp', 'discover_oracle.cpp', 'float_cases.cpp', 'mesh_cases.cpp',
  'model_cases.cpp', 'point_cases.cpp', 'profile.cpp', 'requests.cpp', 'rest_oracle.cpp', 'shapes.cpp',
)
