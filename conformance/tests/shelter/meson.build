sources = files('inspect.cpp', 'moving.cpp', 'passes.cpp', 'raster.cpp', 'scenarios.cpp', 'schedule.cpp')
gpu_sources = files('shaders.cpp')
