sources = files('encode.cpp')
