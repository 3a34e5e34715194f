#pragma once

#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

/// What packing the weights did to the skinned meshes.
struct weights_findings {
    std::size_t bytes = 0;
    std::size_t float_bytes = 0;  ///< at 16 bytes a vertex
    weight_repairs repairs;
    /// The furthest that linear skinning from the packed stream lies from float64 skinning with the file's
    /// weights.
    double max_error_mm = 0;
    std::size_t without_records = 0;  ///< vertices of meshes with too many joints, which the above leave out

    /// The same meshes stored by runs.
    struct {
        std::size_t bytes = 0, count = 0;
        double max_error_mm = 0;
    } runs{};

    [[nodiscard]] bool has_records() const { return bytes != 0 || without_records == 0; }
};

weights_findings inspect_weights(const subject& what);
void add_to_report(report& out, const subject& what, const weights_findings& found);

}  // namespace rigcoat::conformance
