sources = files('body_cases.cpp', 'body_oracle.cpp', 'device_oracle.cpp', 'director.cpp', 'map_oracle.cpp',
  'planned_cases.cpp', 'profile.cpp', 'snow_oracle.cpp', 'story_writer.cpp', 'transfer_cases.cpp', 'wardrobe.cpp',
  'weather_cases.cpp')
