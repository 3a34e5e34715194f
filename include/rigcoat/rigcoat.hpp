#pragma once

// Every feature. Each also has a header of its own.
#include "cor.hpp"
#include "crowd.hpp"
#include "crowd/cor.hpp"
#include "shelter.hpp"
#include "skin.hpp"
#include "snow.hpp"
#include "weights.hpp"
#include "weld.hpp"
#include "wetness.hpp"
