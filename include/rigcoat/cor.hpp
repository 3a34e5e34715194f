#pragma once

// Centres-of-rotation skinning. A game that only plays baked offsets needs cor/skin.hpp alone.
#include "cor/bake.hpp"
#include "cor/bones.hpp"
#include "cor/offset.hpp"
#include "cor/passes.hpp"
#include "cor/skin.hpp"
