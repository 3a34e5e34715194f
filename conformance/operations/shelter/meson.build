sources = files('frame.cpp', 'profile.cpp', 'query.cpp', 'raster.cpp', 'raster_cases.cpp', 'schedule.cpp', 'state.cpp')
