#pragma once

#include <rigcoat/shelter/passes.hpp>

#include "ports/shaders/trial.hpp"
#include "protocol/shelter.hpp"

namespace rigcoat::conformance::trials {

/// A raster request as part of a crowd, for the compute pass and the layered draw alike. Two decoy draws go
/// into a map of their own. More lie past the draw count, and their map must stay as it is.
struct casters {
    /// With `layered`, the list of maps has no invalid entries, since each takes a layer.
    casters(trial& t, const shelter_ops::raster_request& request, bool layered);

    /// The request's maps, the decoys' and then the uncounted draw's.
    layout texels;
    std::vector<shelter_map> maps;
    std::vector<shelter_draw> draws;
    /// All but the scratches.
    shelter_buffers<buffer> memory;
    /// Poison for the binding of the tags, where there are none.
    buffer no_tags;

    /// A scratch that is zeros in the maps, if `zeroed`.
    [[nodiscard]] shared_buffer scratch(const trial& t, const char* name, bool zeroed) const;
    /// Answers with the request's maps, at the places that it has for them, and with the decoys' map.
    void answer(trial& t, const shelter_ops::raster_request& request, const char* name,
                const shared_buffer& from) const;
};

}  // namespace rigcoat::conformance::trials
