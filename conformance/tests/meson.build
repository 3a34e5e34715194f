catch2 = dependency('catch2-with-main', required: false)
if not catch2.found()
  catch2 = dependency('catch2', required: get_option('tests'))
endif
rapidcheck = cpp.find_library('rapidcheck', required: get_option('tests'))
with_tests = catch2.found() and rapidcheck.found()
if not with_tests
  subdir_done()
endif

test_support_lib = static_library('test_support',
  'support/allocations.cpp', 'support/environment.cpp', 'support/main.cpp',
  dependencies: [suite_dep, catch2],
  override_options: ['optimization=0'],
)
test_dep = declare_dependency(
  link_whole: test_support_lib,
  dependencies: [catch2, rapidcheck, judge_dep, reference_dep, inspect_dep, dependency('threads')],
)
test_env = {
  'RIGCOAT_VALIDATE': '1',
  'RC_PARAMS': 'seed=1',
  'ASAN_OPTIONS': 'detect_leaks=0',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

# Each folder sets `sources`, `gpu_sources` for the tests that need Vulkan, and any `extra_deps`.
foreach folder : profiles + [
  'judge',
  'characters',
  'inspect',
  'release',
]
  gpu_sources = []
  extra_deps = []
  subdir(folder)
  exe = executable('test_' + folder, sources + (with_vulkan ? gpu_sources : []),
    dependencies: [test_dep, extra_deps, with_vulkan ? [shader_port_dep, host_dep] : []],
    override_options: ['optimization=1'],
  )
  test(folder, exe, env: test_env, depends: programs + spirv, timeout: 900)
  if folder == 'shelter' and with_vulkan
    test('shelter layers', exe, args: '[layers]', env: test_env, depends: spirv, timeout: 900)
  endif
  if folder not in ['weights', 'wetness', 'crowd', 'release']
    test(folder + ' corpus', exe, args: '[corpus]', env: test_env, depends: programs + spirv, suite: 'corpus',
      timeout: 900)
  endif
endforeach

if with_vulkan
  test('conform', programs[0], env: test_env, depends: programs + spirv, timeout: 900)
  test('conform at random', programs[0], args: ['conform', '--random-cases', '16', '--seed', '1'], env: test_env,
    depends: programs + spirv, timeout: 900)
endif
if with_vulkan and have_gltf
  test('crowd command',
    executable('test_crowd_command', 'crowd/command.cpp',
      link_whole: test_support_lib, dependencies: [story_dep, json, catch2, rapidcheck, dependency('threads')],
      override_options: ['optimization=1']),
    env: test_env, depends: [crowd_program] + spirv, timeout: 900,
  )
endif
