sources = files('bake.cpp', 'runs.cpp', 'skin.cpp')
gpu_sources = files('preskin.cpp')
