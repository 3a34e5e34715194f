sources = files('codec.cpp')
