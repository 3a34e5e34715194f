sources = files('batch.cpp', 'characters.cpp', 'normals.cpp', 'passes.cpp', 'runs.cpp')
gpu_sources = files('runs_passes.cpp')
