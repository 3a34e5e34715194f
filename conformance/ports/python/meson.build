# The first python3 on PATH may be one that cannot see the distribution's numpy.
numpy_python = disabler()
if not with_tests
  subdir_done()
endif
foreach name : ['python3', '/usr/bin/python3']
  candidate = find_program(name, required: false)
  probe = 'import numpy, sys; sys.exit(sys.version_info < (3, 10))'
  if candidate.found() and run_command(candidate, '-c', probe, check: false).returncode() == 0
    numpy_python = candidate
    break
  endif
endforeach
if is_disabler(numpy_python)
  assert(not get_option('tests').enabled(), 'the tests need Python 3.10 or later, with numpy')
  subdir_done()
endif

# --port takes a shell command, so the paths reach it as variables and need no quoting.
foreach name, port : {
  'python-port': meson.current_source_dir(),
  'starter-port': meson.project_source_root() / 'docs/examples/starter_port.py',
}
  foreach suffix, cases : {'': [], ' at random': ['--random-cases', '11', '--seed', '1']}
    test(name + suffix, programs[0],
      args: ['conform', '--port', '"$PORT_PYTHON" -B "$PORT_SOURCE"'] + cases,
      env: test_env + {'PORT_PYTHON': numpy_python.full_path(), 'PORT_SOURCE': port},
      suite: 'ports',
      timeout: 900,
    )
  endforeach
endforeach
