#pragma once

// The rest-pose seam weld. A renderer that only applies lists needs just weld/apply.hpp.
//
// `template <class = void>` here only spares a file the cost of compiling what it does not call.
#include "weld/apply.hpp"
#include "weld/boundary.hpp"
#include "weld/cache.hpp"
#include "weld/discover.hpp"
#include "weld/list.hpp"
#include "weld/passes.hpp"
#include "weld/rest.hpp"
#include "weld/rule.hpp"
#include "weld/search.hpp"
