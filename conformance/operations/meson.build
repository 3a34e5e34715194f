operation_libs = [static_library('operations', 'choices.cpp', 'expectation.cpp', 'profiles.cpp',
  dependencies: suite_dep, cpp_args: unfused)]
foreach feature : profiles
  subdir(feature)
  operation_libs += static_library('operations_' + feature, sources,
    dependencies: suite_dep, cpp_args: unfused, override_options: ['optimization=1'])
endforeach
operations_dep = declare_dependency(link_with: operation_libs, dependencies: [port_dep, characters_dep])
