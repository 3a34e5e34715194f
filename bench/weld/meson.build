sources = files('cpu.cpp')
gpu_sources = files('gpu.cpp')
shaders += files('bench_weld_hash.comp')
