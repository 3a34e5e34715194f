#pragma once

// Linear blend skinning from records or runs. Guide: docs/guide/skin.md. Spec: docs/spec/skin.md.
#include "skin/linear.hpp"
#include "skin/palette.hpp"
#include "skin/passes.hpp"
#include "skin/run_passes.hpp"
#include "skin/streams.hpp"
#include "skin/vertex.hpp"
