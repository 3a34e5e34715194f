sources = files('cases.cpp', 'oracle.cpp', 'profile.cpp')
sources += files('random.cpp')
