# Each target is NAME.cpp. With or without libFuzzer, it replays corpus/NAME as an ordinary test.
fuzz_targets = [
  'gltf',
  'weights',
  'weight_runs',
  'skin',
  'protocol',
  'goldens',
  'operations',
  'cor',
  'weld_discover',
  'weld_list',
  'shelter',
  'snow',
  'wetness',
  'crowd',
]

if not with_tests
  subdir_done()
endif

if get_option('fuzz')
  driver = declare_dependency(compile_args: '-fsanitize=fuzzer-no-link', link_args: '-fsanitize=fuzzer')
else
  driver = declare_dependency(link_with: static_library('replay', 'replay.cpp', dependencies: port_dep))
endif

fuzzers = []
foreach name : fuzz_targets
  fuzzers += executable('fuzz_' + name, name + '.cpp',
    dependencies: [driver, judge_dep, reference_dep, rapidjson],
    override_options: ['optimization=1'],
  )
  test('replay ' + name, fuzzers[-1],
    args: [get_option('fuzz') ? '-runs=0' : [], meson.current_source_dir() / 'corpus' / name],
    env: test_env,
    timeout: 300,
  )
endforeach
alias_target('fuzzers', fuzzers)
