// The headers after <windows.h>, with all the macros that it has in the Windows SDK.

// libstdc++ undefines min and max the first time that it is included.
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include <glm/glm.hpp>

#include <windows.h>

// mingw-w64 leaves these out of C++.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char

#include <rigcoat/rigcoat.hpp>
