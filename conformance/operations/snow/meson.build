sources = files('avatar.cpp', 'field_cases.cpp', 'host.cpp', 'oracle.cpp', 'profile.cpp', 'rebase_cases.cpp', 'samples.cpp', 'surface.cpp')
