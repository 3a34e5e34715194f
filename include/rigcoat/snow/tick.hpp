#pragma once

#include "clock.hpp"
#include "detail/ticker.hpp"
#include "field.hpp"

namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET {

/// Applies a step from `advance_snow_clock`: repose, snowfall, melting, shedding and spilling, or the
/// clearing after a teleport. A step that is not due does nothing. Fails, writing nothing, on a bad grid or
/// size. Spec: SNOW-18 to SNOW-22.
inline result<snow_ledger> tick_snow(const snow_field& field, const snow_step& step,
                                     const snow_rules& rules) noexcept {
    if (const status checked = detail::check_field(field, rules); !checked) return checked;
    if (!step.due()) return snow_ledger{};
    if (step.clear != 0) {
        const snow_ledger ledger{.cleared = snow_volume(field.grid, field.texels)};
        for (shelter_texel& texel : field.texels) texel.depth = texel.under_depth = 0;
        return ledger;
    }
    return detail::as_volumes(detail::snow_row_ticker(field, {field.grid, step, rules}).run(), field.grid);
}

}  // namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET
