sources = files('encode.cpp', 'records.cpp', 'second_life.cpp')
gpu_sources = files('shaders.cpp')
