sources = files('port.cpp')
shaders += files(passes / 'weights_encode.comp', 'weights_decode.comp', 'weights_distance.comp')
