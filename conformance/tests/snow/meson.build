sources = files('characters.cpp', 'depth.cpp', 'fields.cpp', 'interface.cpp', 'mesh.cpp', 'ride.cpp', 'scenarios.cpp')
gpu_sources = files('shaders.cpp')
