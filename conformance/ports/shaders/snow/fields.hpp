#pragma once

#include <rigcoat/snow/passes.hpp>

#include "ports/shaders/trial.hpp"
#include "protocol/snow.hpp"

namespace rigcoat::conformance::trials {

/// Deep snow in both layers of a few texels, at the same place in each quarter of the map, which is where one
/// workgroup finds it.
inline snow_store decoy_field(generator& random, shelter_grid grid) {
    snow_store field{grid};
    const u32 half = grid.size / 2, corner = random.below(half - 5) * grid.size + random.below(half - 5);
    for (u32 k = 0; k < 100; ++k) {
        const u32 texel = corner + (k / 5 % 5 + k / 50 * half) * grid.size + k % 5 + k / 25 % 2 * half;
        const auto any = [&](int low, int high) {
            return static_cast<std::uint16_t>(random.between(low, high));
        };
        if (k % 25 != 0 && random.below(5) == 0) continue;
        field.texels[texel] = {any(30000, 30001), any(40000, 65535), 20000, any(40000, 65535)};
        field.support[texel] = {any(0, 65535), 0, any(0, 2), any(0, 2)};
    }
    return field;
}

/// Some fields in a crowd's buffers.
struct shared_fields {
    layout places;
    std::vector<shelter_map> maps;
    shared_buffer state, support;

    shared_fields(trial& t, const std::vector<snow_store>& fields)
        : places(t.place_far(
              10, each<std::size_t>(fields, [](const snow_store& f) { return f.texels.size(); }), 4)),
          state(t, "the state", places, 8, each<buffer_value>(fields, &snow_store::texels)),
          support(t, "the support", places, 8, each<buffer_value>(fields, &snow_store::support)) {
        for (const snow_store& field : fields) maps.push_back({places.first[maps.size()], field.grid});
    }

private:
    template <class T, class Part>
    static std::vector<T> each(const std::vector<snow_store>& fields, Part part) {
        std::vector<T> all;
        for (const snow_store& field : fields) all.emplace_back(std::invoke(part, field));
        return all;
    }
};

inline buffer upload_rules(device& gpu, const buffers& in) {
    return gpu.upload(*make_snow_rules(in.one<snow_options>("options")));
}

/// `snow.mesh` and `snow.ride`.
reply build_snow_meshes(device& gpu, const buffers& in);
reply ride_snow_meshes(device& gpu, const buffers& in);

}  // namespace rigcoat::conformance::trials
