sources = files('characters.cpp', 'fields.cpp', 'interface.cpp', 'mesh.cpp', 'scenarios.cpp')
gpu_sources = files('shaders.cpp')
