sources = files('encode.cpp', 'records.cpp')
