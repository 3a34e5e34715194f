sources = files('cases.cpp', 'limit_cases.cpp', 'oracle.cpp', 'profile.cpp', 'random.cpp')
