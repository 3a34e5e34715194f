// <windows.h> with all its macros in force. libstdc++ undefines min and max and asks for NOMINMAX, so it goes
// first and that is undone.
#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <glm/glm.hpp>

#undef NOMINMAX
#include <windows.h>

#if !defined(min) || !defined(near)
#error "<windows.h> has not defined the macros under test"
#endif

#include <rigcoat/rigcoat.hpp>
