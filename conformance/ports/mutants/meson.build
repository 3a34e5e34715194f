if is_disabler(numpy_python)
  subdir_done()
endif

test('mutant-runner', numpy_python,
  args: ['-B', files('test_mutant.py')],
  env: test_env + {'RIGCOAT_JUDGE': programs[0].full_path()},
  depends: programs[0],
  suite: 'ports',
  timeout: 900,
)
mutants = ['-B', meson.current_source_dir(), programs[0]]
test('wrong-ports', numpy_python, args: mutants, env: test_env, suite: 'ports', timeout: 900)
if with_vulkan
  test('wrong-shaders', numpy_python,
    args: mutants + ['--spirv', meson.project_build_root() / 'reference_shaders', '--glslang', glslang.full_path()],
    env: test_env,
    depends: programs + spirv,
    suite: 'ports',
    timeout: 900,
  )
endif
