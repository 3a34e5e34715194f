sources = files(
  'characters.cpp', 'crowds.cpp', 'depth.cpp', 'fields.cpp', 'interface.cpp', 'mesh.cpp', 'origins.cpp', 'ride.cpp',
  'scenarios.cpp',
)
gpu_sources = files('shaders.cpp')
