#pragma once

#include <cstddef>
#include <cstdint>

#include "detail/masses.hpp"

namespace rigcoat::inline v1 {

/// The ways in which a record can differ from one that an encoder writes. Spec: WEIGHTS-20.
struct weight_faults {
    bool saturated = false;       ///< the three stored weights sum past 65535
    bool out_of_palette = false;  ///< a weighted joint is outside the palette or the skeleton map
    bool duplicate = false;       ///< two weighted slots name one joint
    bool unsorted = false;        ///< the slots are not in the encoder's order
    bool stray_joint = false;     ///< a slot without weight does not repeat slot 0's joint

    friend constexpr bool operator==(const weight_faults&, const weight_faults&) = default;
};

/// Looks at any record. Give the options that it was encoded with, since they settle the order of equal
/// weights.
[[nodiscard]] inline weight_faults find_weight_faults(const packed_weights& record,
                                                      const weight_options& options = {}) noexcept {
    const auto q = integer_weights(record);
    weight_faults faults;
    faults.saturated = q[1] != record.weights[1] || q[2] != record.weights[2];
    faults.out_of_palette = !detail::fits_palette(record, detail::palette_limit(options));
    const auto key = [&](std::size_t slot) {
        return detail::weight_key(options.skeleton, record.joints[slot]);
    };
    for (std::size_t slot = 1; slot < 4; ++slot) {
        if (q[slot] == 0) {
            faults.stray_joint |= record.joints[slot] != record.joints[0];
            continue;
        }
        for (std::size_t k = 0; k < slot; ++k)
            faults.duplicate |= q[k] != 0 && record.joints[k] == record.joints[slot];
        const bool tie = q[slot] == q[slot - 1] && !faults.out_of_palette;
        faults.unsorted |= q[slot] > q[slot - 1] || (tie && key(slot) < key(slot - 1));
    }
    return faults;
}

/// Names the first record with a fault, for checking stored data. Every decoder is safe without it.
inline status validate_weights(strided<const packed_weights> records,
                               const weight_options& options = {}) noexcept {
    for (std::size_t i = 0; i < records.size(); ++i) {
        const weight_faults faults = find_weight_faults(records[i], options);
        if (faults.out_of_palette) return {errc::joint_out_of_range, detail::joint_outside_palette, i};
        if (faults.saturated) return {errc::invalid_data, "the stored weights sum past 65535", i};
        if (faults.duplicate) return {errc::invalid_data, "a joint is weighted twice", i};
        if (faults.unsorted) return {errc::invalid_data, "the slots are not heaviest first", i};
        if (faults.stray_joint)
            return {errc::invalid_data, "an unused slot does not repeat slot 0's joint", i};
    }
    return {};
}

}  // namespace rigcoat::inline v1
