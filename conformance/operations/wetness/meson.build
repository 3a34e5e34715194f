sources = files('profile.cpp', 'host_oracle.cpp', 'vertex_oracle.cpp', 'host_cases.cpp', 'vertex_cases.cpp', 'sweeps.cpp')
