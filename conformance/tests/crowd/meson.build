sources = files('bodies.cpp', 'calls.cpp', 'characters.cpp', 'weather_costs.cpp', 'weather_rain.cpp',
  'weather_snow.cpp', 'weather_stage.cpp')
