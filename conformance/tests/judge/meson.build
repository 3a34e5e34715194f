sources = files('commands.cpp', 'formats.cpp', 'ports.cpp', 'traceability.cpp')
gpu_sources = files('shaders.cpp')
