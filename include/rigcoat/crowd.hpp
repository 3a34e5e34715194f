#pragma once

// One call a frame for a whole crowd. For centres of rotation, include <rigcoat/crowd/cor.hpp> too.
#include "crowd/cpu.hpp"
#include "crowd/planner.hpp"
