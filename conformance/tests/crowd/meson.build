sources = files('bodies.cpp', 'calls.cpp', 'characters.cpp')
