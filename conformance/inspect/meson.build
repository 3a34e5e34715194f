# Each feature's figures and files, which its own tests check too.
inspect_lib = static_library('inspect',
  'rehearsal.cpp', 'report.cpp', 'weights.cpp', 'cor.cpp', 'weld.cpp', 'weld_borders.cpp', 'weld_posed.cpp', 'shelter.cpp', 'snow.cpp',
  'wetness.cpp',
  dependencies: [suite_dep, json],
)
inspect_dep = declare_dependency(link_with: inspect_lib, dependencies: [port_dep, characters_dep, json])

# The command: the page, its pictures and the folder.
report_lib = static_library('report',
  'framing.cpp', 'inspect.cpp', 'page.cpp', 'report_folder.cpp', 'shapes.cpp', 'studio.cpp', 'weather_stage.cpp',
  'weights_section.cpp', 'cor_section.cpp', 'weld_section.cpp', 'shelter_section.cpp', 'snow_section.cpp',
  'wetness_section.cpp',
  dependencies: [suite_dep, json],
  override_options: ['optimization=1'],
)
report_dep = declare_dependency(link_with: report_lib, dependencies: [inspect_dep, render_dep])
