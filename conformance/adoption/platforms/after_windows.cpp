// The headers after <windows.h>, with all the macros that it has in the Windows SDK.

// Everything that they include comes first, since libstdc++ undefines min and max, and cannot live with them.
#include <their_headers.hpp>

#include <windows.h>

// mingw-w64 leaves these out of C++.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char

#include <rigcoat/rigcoat.hpp>
