sources = files('bake.cpp', 'skin.cpp')
gpu_sources = files('preskin.cpp')
