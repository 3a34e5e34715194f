sources = files('inspect.cpp', 'raster.cpp', 'scenarios.cpp', 'schedule.cpp')
gpu_sources = files('shaders.cpp')
