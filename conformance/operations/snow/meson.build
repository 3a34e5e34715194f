sources = files('field_cases.cpp', 'host.cpp', 'oracle.cpp', 'profile.cpp', 'rebase_cases.cpp', 'samples.cpp', 'surface.cpp')
