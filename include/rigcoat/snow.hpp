#pragma once

// Snow on avatars: it builds on the shelter map's surfaces, rides with them, and is drawn as a mesh.
#include "snow/clock.hpp"
#include "snow/depth.hpp"
#include "snow/field.hpp"
#include "snow/jobs.hpp"
#include "snow/mesh.hpp"
#include "snow/motion.hpp"
#include "snow/rebase.hpp"
#include "snow/resample.hpp"
#include "snow/rules.hpp"
#include "snow/tick.hpp"
