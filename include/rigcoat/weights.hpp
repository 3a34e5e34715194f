#pragma once

// 10-byte skin weights. Guide: docs/guide/weights.md. Spec: docs/spec/weights.md.
#include "weights/blend.hpp"
#include "weights/distance.hpp"
#include "weights/encode.hpp"
#include "weights/layouts.hpp"
#include "weights/passes.hpp"
#include "weights/record.hpp"
#include "weights/second_life.hpp"
#include "weights/validate.hpp"
