# Each feature's example sees only the headers, and fails if its result is wrong.
foreach feature : profiles + ['readme']
  test('example ' + feature,
    executable('example_' + feature, feature + '.cpp', dependencies: rigcoat_dep, override_options: ['optimization=0']),
  )
endforeach

test('example crowd_port', programs[0], args: ['conform', '--port', '"$PORT"', '--filter', 'crowd.transfers/*'],
  env: {'PORT': meson.current_build_dir() / 'example_crowd_port'},
  depends: executable('example_crowd_port', 'crowd_port.cpp', dependencies: port_dep, override_options: ['optimization=0']),
)
