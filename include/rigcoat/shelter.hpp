#pragma once

// A small top-down height map for each avatar, which says what its hat or umbrella keeps dry.
#include "shelter/frame.hpp"
#include "shelter/map.hpp"
#include "shelter/raster.hpp"
#include "shelter/transform.hpp"
