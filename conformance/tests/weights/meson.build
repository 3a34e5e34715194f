sources = files('encode.cpp', 'records.cpp', 'runs.cpp', 'second_life.cpp')
gpu_sources = files('shaders.cpp')
