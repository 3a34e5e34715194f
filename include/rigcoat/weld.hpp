#pragma once

// The seam weld. Guide: docs/guide/weld.md. Spec: docs/spec/weld.md.
// A renderer that only applies lists needs just weld/apply.hpp.
#include "weld/apply.hpp"
#include "weld/boundary.hpp"
#include "weld/cache.hpp"
#include "weld/discover.hpp"
#include "weld/list.hpp"
#include "weld/mesh.hpp"
#include "weld/open_border.hpp"
#include "weld/passes.hpp"
#include "weld/rule.hpp"
#include "weld/stored.hpp"
