reference_libs = []
foreach feature : profiles
  reference_libs += static_library('reference_' + feature, feature + '.cpp', dependencies: suite_dep)
endforeach
reference_dep = declare_dependency(link_with: reference_libs, dependencies: port_dep)
