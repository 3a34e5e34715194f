sources = files('port.cpp')
shaders += files(passes / 'preskin.comp')
