sources = files('linear.cpp')
