if is_disabler(numpy_python) or host_machine.system() != 'linux'
  subdir_done()
endif

referee = executable('rigcoat-referee', '../../judge/referee.cpp',
  dependencies: judge_dep, override_options: ['optimization=1'])
needed = [referee] + (with_vulkan ? [programs[1]] + spirv : [])
alias_target('mutants', needed)

test('mutant-runner', numpy_python,
  args: ['-B', files('test_mutant.py')],
  env: test_env + {'RIGCOAT_BUILD': meson.project_build_root()},
  depends: needed,
  suite: 'ports',
  timeout: 900,
)
hand_made = ['-B', files('hand_made.py'), meson.project_build_root()]
test('wrong-ports', numpy_python, args: hand_made, env: test_env, depends: needed, suite: 'ports', timeout: 900)
if with_vulkan
  test('wrong-shaders', numpy_python,
    args: hand_made + ['--shaders'],
    env: test_env,
    depends: needed,
    suite: 'ports',
    timeout: 900,
  )
endif
