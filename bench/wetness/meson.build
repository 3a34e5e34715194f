sources = files('cpu.cpp')
gpu_sources = files('gpu.cpp')
