sources = files('bodies.cpp', 'calls.cpp', 'characters.cpp', 'cpu.cpp', 'registers.cpp', 'slips.cpp', 'stories.cpp',
  'weather_costs.cpp', 'weather_rain.cpp', 'weather_snow.cpp', 'weather_stage.cpp')
gpu_sources = files('stories_on_vulkan.cpp', 'vulkan_backend.cpp')
