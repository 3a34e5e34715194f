#pragma once

// Skin weights, by runs or in 10-byte records. Guide: docs/guide/weights.md. Spec: docs/spec/weights.md.
#include "weights/blend.hpp"
#include "weights/distance.hpp"
#include "weights/encode.hpp"
#include "weights/encode_runs.hpp"
#include "weights/layouts.hpp"
#include "weights/passes.hpp"
#include "weights/record.hpp"
#include "weights/remap.hpp"
#include "weights/runs.hpp"
#include "weights/second_life.hpp"
#include "weights/validate.hpp"
