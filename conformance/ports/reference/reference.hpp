#pragma once

#include <rigcoat/core/vector_level.hpp>

#include "protocol/port.hpp"

// The C++ headers as a port.
namespace rigcoat::conformance {

/// A handler that skins at a level no wider than this.
handlers::mapped_type at_level(vector_level widest, reply (*answer)(const buffers&, vector_level));

handlers weights_reference();
handlers skin_reference(vector_level widest);
handlers cor_reference(vector_level widest);
handlers weld_reference();
handlers shelter_reference();
handlers snow_reference();
handlers wetness_reference();
handlers crowd_reference();

/// Every operation.
inline handlers reference_port(vector_level widest = vector_level::avx512) {
    handlers all;
    all.merge(weights_reference());
    all.merge(skin_reference(widest));
    all.merge(cor_reference(widest));
    all.merge(weld_reference());
    all.merge(shelter_reference());
    all.merge(snow_reference());
    all.merge(wetness_reference());
    all.merge(crowd_reference());
    return all;
}

}  // namespace rigcoat::conformance
