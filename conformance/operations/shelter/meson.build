sources = files(
  'profile.cpp', 'frame_oracle.cpp', 'query_oracle.cpp', 'raster_oracle.cpp', 'schedule_oracle.cpp',
  'host_cases.cpp', 'motion_cases.cpp', 'query_cases.cpp', 'raster_cases.cpp', 'schedule_cases.cpp',
  'host_sweeps.cpp', 'query_sweeps.cpp', 'raster_sweeps.cpp', 'schedule_sweeps.cpp',
)
