// The one file of the suite that compiles the skinning kernels.
#define RIGCOAT_DEFINE_KERNELS
#include <rigcoat/cor/skin.hpp>
#include <rigcoat/skin/linear.hpp>
