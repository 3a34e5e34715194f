# `./run crowd`. It is not installed, and `./run` builds it only when asked.
story_lib = static_library('crowd_story', 'actor.cpp', 'drawing.cpp', 'story.cpp',
  dependencies: [host_dep, render_dep, characters_dep], override_options: ['optimization=1'],
)
story_dep = declare_dependency(link_with: story_lib, dependencies: [host_dep, render_dep, characters_dep])
crowd_program = executable('rigcoat-crowd', 'main.cpp',
  dependencies: [story_dep, cli11], override_options: ['optimization=0'],
)
