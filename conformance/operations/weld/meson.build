sources = files(
  'apply_oracle.cpp', 'avatar_oracle.cpp', 'border_oracle.cpp', 'discover_oracle.cpp', 'groups_oracle.cpp',
  'loops_oracle.cpp', 'rest_oracle.cpp', 'zip_oracle.cpp',
  'float_cases.cpp', 'list_cases.cpp', 'loop_cases.cpp', 'mesh_cases.cpp', 'model_cases.cpp', 'point_cases.cpp',
  'exact_limits.cpp', 'limits.cpp', 'order_cases.cpp', 'nudged.cpp', 'profile.cpp', 'requests.cpp', 'shapes.cpp', 'tubes.cpp',
)
sources += files('random.cpp', 'random_frames.cpp')
