inspect_lib = static_library('inspect',
  'inspect.cpp',
  'weights.cpp',
  'cor.cpp',
  'weld.cpp',
  'shelter.cpp',
  'snow.cpp',
  dependencies: [suite_dep, json],
)
inspect_dep = declare_dependency(link_with: inspect_lib, dependencies: [port_dep, characters_dep, json])
