sources = files('bake.cpp', 'bake_bounds.cpp', 'bake_runs.cpp', 'bones.cpp', 'characters.cpp', 'offset.cpp', 'shaped.cpp',
  'skin.cpp', 'skin_runs.cpp')
gpu_sources = files('crowd.cpp')
