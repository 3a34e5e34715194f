sources = files('interface.cpp', 'scenarios.cpp')
gpu_sources = files('shaders.cpp')
