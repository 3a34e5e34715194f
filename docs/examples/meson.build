# Each feature's example sees only the headers, and fails if its result is wrong.
foreach feature : features
  source = feature + '.cpp'
  if import('fs').exists(source)
    test('example ' + feature,
      executable('example_' + feature, source, dependencies: rigcoat_dep, override_options: ['optimization=0']))
  endif
endforeach
