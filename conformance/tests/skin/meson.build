sources = files('characters.cpp')
