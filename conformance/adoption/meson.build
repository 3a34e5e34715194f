# The quick checks that an engine can take the headers and the shaders. scripts/packaging and scripts/platforms are the
# slow ones.
python = find_program('python3', required: get_option('tests'))
if not with_tests or not python.found()
  subdir_done()
endif

# The suite `slow` is left to .ci/slow.
add_test_setup('usual', exclude_suites: 'slow', is_default: true)
compiler_env = {'RIGCOAT_CXX': '\n'.join(cpp.cmd_array())}
test('headers', python, args: ['-B', files('test_headers.py'), 'Headers'], env: compiler_env, suite: 'adoption',
  timeout: 900)
test('detail headers', python, args: ['-B', files('test_headers.py'), 'DetailHeaders'], env: compiler_env, suite: 'slow',
  timeout: 900)
test('mixed flags', python, args: ['-B', files('test_mixed_flags.py')], env: compiler_env, suite: 'slow', timeout: 900)
test('layers', python, args: ['-B', files('test_layers.py'), 'Includes'], suite: 'adoption')
# The distribution's Python is the one that sees its clang bindings.
test('oracles', find_program('/usr/bin/python3', 'python3'),
  args: ['-B', files('test_layers.py'), 'Oracles'],
  suite: 'adoption',
  timeout: 900,
)
test('translator', python, args: ['-B', files('test_shaders.py'), 'Translation'], suite: 'adoption', timeout: 900)
if with_vulkan
  test('glsl versions', python,
    args: ['-B', files('test_shaders.py'), 'OpenGL'],
    env: {'RIGCOAT_GLSLANG': glslang.full_path()},
    suite: 'adoption',
    timeout: 900,
  )
  test('hlsl', python,
    args: ['-B', files('test_shaders.py'), 'Conformance'],
    env: test_env + {'RIGCOAT_JUDGE': programs[0].full_path(), 'RIGCOAT_GLSLANG': glslang.full_path()},
    depends: programs,
    suite: 'slow',
    timeout: 900,
  )
endif
if translated.keys().length() != 0
  api_env = test_env + {'RIGCOAT_JUDGE': programs[0].full_path()}
  test('apis', python, args: ['-B', files('test_apis.py'), 'Options', 'Installing', 'Table'], env: api_env,
    depends: programs + spirv, suite: 'adoption', timeout: 900)
  foreach api, folder : translated
    test(api, python, args: ['-B', files('test_apis.py'), api], env: api_env, depends: programs + folder,
      suite: 'adoption', timeout: 900)
  endforeach
endif
