# Each feature's example sees only the headers, and fails if its result is wrong.
foreach feature : features + ['readme']
  test('example ' + feature,
    executable('example_' + feature, feature + '.cpp', dependencies: rigcoat_dep, override_options: ['optimization=0']),
  )
endforeach

if with_vulkan
  subdir('crowd')
endif
