#pragma once

// A small top-down height map for each avatar, which says what its hat or umbrella keeps dry.
// Guide: docs/guide/shelter.md. Spec: docs/spec/shelter.md.
#include "shelter/draw.hpp"
#include "shelter/export.hpp"
#include "shelter/frame.hpp"
#include "shelter/map.hpp"
#include "shelter/motion.hpp"
#include "shelter/passes.hpp"
#include "shelter/query.hpp"
#include "shelter/rain.hpp"
#include "shelter/raster.hpp"
#include "shelter/schedule.hpp"
#include "shelter/slot.hpp"
#include "shelter/transform.hpp"
