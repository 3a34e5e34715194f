#pragma once

// Water and a dusting of snow on each vertex, which build up in the weather and go slowly afterwards.
// Guide: docs/guide/wetness.md. Spec: docs/spec/wetness.md.
#include "wetness/carry.hpp"
#include "wetness/clock.hpp"
#include "wetness/match.hpp"
#include "wetness/mesh.hpp"
#include "wetness/passes.hpp"
#include "wetness/state.hpp"
#include "wetness/tick.hpp"
