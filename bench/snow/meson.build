sources = files('cpu.cpp', 'retention.cpp')
gpu_sources = files('gpu.cpp')
