#pragma once

// Snow on avatars: it builds on the shelter map's surfaces, rides with them, and is drawn as a mesh.
// Guide: docs/guide/snow.md. Spec: docs/spec/snow.md.
#include "snow/clock.hpp"
#include "snow/depth.hpp"
#include "snow/field.hpp"
#include "snow/mesh.hpp"
#include "snow/motion.hpp"
#include "snow/passes.hpp"
#include "snow/rebase.hpp"
#include "snow/recall.hpp"
#include "snow/resample.hpp"
#include "snow/ride.hpp"
#include "snow/rules.hpp"
#include "snow/tick.hpp"
