sources = files('batch.cpp', 'characters.cpp')
