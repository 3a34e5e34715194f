google_benchmark = dependency('benchmark', required: get_option('benchmarks'), include_type: 'system')
if not google_benchmark.found()
  subdir_done()
endif

bench_dep = declare_dependency(
  include_directories: '.',
  compile_args: '-DNDEBUG',
  dependencies: [google_benchmark, suite_dep, with_vulkan ? host_dep : []],
)

# Each folder sets `sources`, and `gpu_sources` for the benchmarks that need Vulkan.
bench_libs = []
foreach feature : profiles
  gpu_sources = []
  subdir(feature)
  bench_libs += static_library('bench_' + feature, sources + (with_vulkan ? gpu_sources : []),
    dependencies: bench_dep, build_by_default: false)
endforeach

bench = executable('rigcoat-bench', 'support/main.cpp', 'support/subjects.cpp', with_vulkan ? 'support/gpu.cpp' : [],
  link_whole: bench_libs,
  dependencies: [bench_dep, characters_dep, with_vulkan ? shader_port_dep : []],
  build_by_default: false,
)
