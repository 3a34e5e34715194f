sources = files('linear.cpp', 'runs.cpp')
gpu_sources = files('preskin.cpp')
shaders += files('bench_copy.comp', 'bench_preskin_float.comp')
