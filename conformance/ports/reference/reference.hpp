#pragma once

#include "protocol/port.hpp"

// The C++ headers as a port.
namespace rigcoat::conformance {

handlers weights_reference();
handlers skin_reference();
handlers cor_reference();
handlers weld_reference();
handlers shelter_reference();
handlers snow_reference();
handlers wetness_reference();

/// Every operation.
inline handlers reference_port() {
    handlers all;
    all.merge(weights_reference());
    all.merge(skin_reference());
    all.merge(cor_reference());
    all.merge(weld_reference());
    all.merge(shelter_reference());
    all.merge(snow_reference());
    all.merge(wetness_reference());
    return all;
}

}  // namespace rigcoat::conformance
