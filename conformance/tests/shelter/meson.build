sources = files('inspect.cpp', 'passes.cpp', 'raster.cpp', 'scenarios.cpp', 'schedule.cpp')
gpu_sources = files('shaders.cpp')
