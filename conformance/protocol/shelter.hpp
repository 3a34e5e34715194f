#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <rigcoat/shelter/draw.hpp>
#include <rigcoat/shelter/motion.hpp>

#include "protocol/buffers.hpp"

// How shelter's requests are laid out, for the oracles and the ports alike.
namespace rigcoat::conformance::shelter_ops {

/// A rectangle of a map's texels.
struct window {
    std::uint32_t i = 0, j = 0, width = 0, height = 0;

    /// The number in the map of each of its texels, row by row.
    [[nodiscard]] std::vector<std::size_t> texels(std::uint32_t size) const {
        if (i + width > size || j + height > size) throw std::runtime_error("the window leaves the map");
        std::vector<std::size_t> out;
        for (std::size_t row = j; row < j + height; ++row) {
            for (std::size_t column = i; column < i + width; ++column) out.push_back(row * size + column);
        }
        return out;
    }
};

/// Two vectors: a point and its normal, a drop's ends, or a box's corners.
struct vector_pair {
    std::array<float, 3> a, b;

    [[nodiscard]] glm::vec3 first() const { return {a[0], a[1], a[2]}; }
    [[nodiscard]] glm::vec3 second() const { return {b[0], b[1], b[2]}; }
};

/// The `up` input of a shelter or snow request.
inline up_axis requested_up(const buffers& in) {
    return in.one<std::uint32_t>("up") == 0 ? up_axis::y : up_axis::z;
}

/// The whole map of a buffer that a request gives in its window.
template <class T>
std::vector<T> whole_map(const buffers& in, const std::string& name) {
    const auto grid = in.one<shelter_grid>("grid");
    const auto given = in.get<T>(name);
    std::vector<T> all(std::size_t{grid.size} * grid.size);
    std::size_t next = 0;
    for (const std::size_t texel : in.one<window>("window").texels(grid.size)) all[texel] = given.at(next++);
    return all;
}

inline std::vector<shelter_texel> whole_state(const buffers& in) {
    return whole_map<shelter_texel>(in, "state");
}

/// A request's `f32x12` transforms.
inline std::vector<glm::mat4> requested_matrices(const buffers& in, const std::string& name) {
    std::vector<glm::mat4> all;
    for (const auto& rows : in.get<std::array<float, 12>>(name)) {
        glm::mat4& m = all.emplace_back(1.0F);
        for (glm::length_t k = 0; k < 12; ++k) m[k % 4][k / 4] = rows[static_cast<std::size_t>(k)];
    }
    return all;
}

/// The inputs of `shelter.raster` or `shelter.raster_layers`.
struct raster_request {
    std::vector<shelter_map> maps;
    std::vector<shelter_draw> draws;
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint16_t> tags;
    std::uint32_t caster_mask = ~0U, gap = 0;
    window shown;

    raster_request() = default;
    explicit raster_request(const buffers& in)
        : maps(in.get<shelter_map>("maps")),
          draws(in.get<shelter_draw>("draws")),
          positions(in.get<glm::vec3>("positions")),
          indices(in.get<std::uint32_t>("indices")),
          tags(in.has("tags") ? in.get<std::uint16_t>("tags") : std::vector<std::uint16_t>{}),
          caster_mask(in.one<std::uint32_t>("caster_mask")),
          gap(in.has("gap") ? in.one<std::uint32_t>("gap") : 0),
          shown(in.one<window>("window")) {}

    [[nodiscard]] buffers layered_inputs() const {
        return {{"maps", maps},
                {"draws", draws},
                {"positions", positions},
                {"indices", indices},
                {"caster_mask", caster_mask},
                {"window", shown}};
    }

    [[nodiscard]] buffers inputs() const {
        buffers out = layered_inputs();
        out.set("tags", tags);
        out.set("gap", gap);
        return out;
    }

    [[nodiscard]] std::size_t texel_count() const {
        std::size_t end = 0;
        for (const shelter_map& map : maps)
            end = std::max(end, map.first_texel + std::size_t{map.grid.size} * map.grid.size);
        return end;
    }

    /// Each map's part of a crowd's buffer, in the window.
    template <class T>
    [[nodiscard]] std::vector<T> in_window(const std::vector<T>& crowd) const {
        std::vector<T> out;
        if (crowd.empty()) return out;
        for (const shelter_map& map : maps) {
            for (const std::size_t texel : shown.texels(map.grid.size))
                out.push_back(crowd[map.first_texel + texel]);
        }
        return out;
    }

    /// The outputs of `shelter.raster`, from the crowd's two scratches.
    [[nodiscard]] buffers outputs(const std::vector<std::uint32_t>& top,
                                  const std::vector<std::uint32_t>& second) const {
        std::vector<std::uint32_t> covered;
        for (const shelter_map& map : maps) {
            const auto words =
                std::span(top).subspan(map.first_texel, std::size_t{map.grid.size} * map.grid.size);
            covered.push_back(static_cast<std::uint32_t>(
                std::ranges::count_if(words, [](auto word) { return word != 0; })));
        }
        return {{"top", in_window(top)}, {"second", in_window(second)}, {"covered", covered}};
    }

    /// The output of `shelter.raster_layers`.
    [[nodiscard]] buffers layered_outputs(const std::vector<std::uint32_t>& scratch) const {
        std::vector<std::uint16_t> heights;
        for (const std::uint32_t word : in_window(scratch))
            heights.push_back(static_cast<std::uint16_t>(word >> 16));
        return {{"heights", heights}};
    }
};

/// Takes positions that are grid coordinates already.
inline constexpr shelter_transform on_grid{1, {{{32768, 0, 0, 0}, {0, 32768, 0, 0}, {0, 0, 32768, 0}}}};

struct stored_options {
    std::uint32_t weather = 1, budget_bytes = ~0U, bytes_per_texel = 12, least_pixels = 40,
                  large_pixels = 400;
    std::uint32_t maps_per_frame = 4, resting_frames = 16;
};

struct stored_candidate {
    std::uint32_t avatar = 0, pixels = 0, level = 0, own = 0, resting = 0;
};

}  // namespace rigcoat::conformance::shelter_ops
