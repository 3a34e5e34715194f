crowd_deps = [host_dep, render_dep, characters_dep, dependency('threads')]
crowd_lib = static_library('crowd_example',
  'avatars.cpp', 'bodies.cpp', 'drawing.cpp', 'frame.cpp', 'story.cpp', 'weather.cpp', 'wetness.cpp',
  dependencies: crowd_deps, override_options: ['optimization=1'],
)
crowd = executable('rigcoat-crowd', 'main.cpp',
  link_with: crowd_lib, dependencies: [crowd_deps, cli11], override_options: ['optimization=0'],
)
alias_target('crowd', [crowd] + spirv)

if with_tests
  test('example crowd',
    executable('test_crowd', 'mirror.cpp', 'test.cpp',
      link_with: crowd_lib, link_whole: test_support_lib, dependencies: [crowd_deps, catch2, rapidcheck]),
    env: test_env, depends: spirv, timeout: 900,
  )
endif
