sources = files('cpu.cpp', 'walkers.cpp')
gpu_sources = files('gpu.cpp')
