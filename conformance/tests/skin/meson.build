sources = files('batch.cpp', 'characters.cpp', 'normals.cpp', 'passes.cpp', 'runs.cpp')
