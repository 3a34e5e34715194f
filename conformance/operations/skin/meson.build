sources = files('cases.cpp', 'oracle.cpp', 'profile.cpp')
