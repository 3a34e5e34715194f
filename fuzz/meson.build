# Each target is NAME.cpp. Without libFuzzer it replays corpus/NAME as an ordinary test.
fuzz_targets = [
  'gltf',
  'weights',
  'skin',
  'protocol',
  'goldens',
  'cor',
  'weld_discover',
  'weld_list',
  'shelter',
  'snow',
]

if not with_tests and not get_option('fuzz')
  subdir_done()
endif

if get_option('fuzz')
  driver = declare_dependency(link_args: '-fsanitize=fuzzer')
else
  driver = declare_dependency(link_with: static_library('replay', 'replay.cpp', dependencies: port_dep))
endif

fuzzers = []
foreach name : fuzz_targets
  fuzzers += executable('fuzz_' + name, name + '.cpp',
    dependencies: [driver, judge_dep, reference_dep],
    override_options: ['optimization=1'],
  )
  if not get_option('fuzz')
    test('replay ' + name, fuzzers[-1], args: meson.current_source_dir() / 'corpus' / name, env: test_env, timeout: 300)
  endif
endforeach
alias_target('fuzzers', fuzzers)
