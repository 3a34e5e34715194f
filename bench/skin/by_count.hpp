#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <rigcoat/core/detail/lanes.hpp>
#include <rigcoat/skin/palette.hpp>
#include <rigcoat/skin/streams.hpp>

namespace rigcoat::conformance {

/// The method of ozz-animation, used as its manual says: vertices are partitioned by their count of
/// influences, and each count has its own loop over float weights and 16-bit joints, a vertex at a time in
/// four lanes. Like ozz, it takes streams of any stride, and neither checks its joints nor brings its normals
/// to unit length.
class by_count_mesh {
public:
    explicit by_count_mesh(const skin_input& in) : order_(in.weights.size()) {
        std::iota(order_.begin(), order_.end(), std::size_t{0});
        std::ranges::stable_sort(order_, {},
                                 [&](std::size_t i) { return detail::weights_of(in.weights[i]).count; });
        for (const std::size_t i : order_) {
            const vertex_weights vertex = detail::weights_of(in.weights[i]);
            part& to = parts_[vertex.count - 1];
            for (std::size_t k = 0; k < vertex.count; ++k) {
                to.joints.push_back(vertex.joints[k]);
                if (k + 1 < vertex.count)
                    to.weights.push_back(static_cast<float>(vertex.weights[k]) / weight_total);
            }
            positions_.push_back(in.positions[i]);
            normals_.push_back(in.normals[i]);
        }
        // Every stream is read four floats at a time.
        for (part& each : parts_) each.weights.resize(each.weights.size() + 4);
        positions_.emplace_back();
        normals_.emplace_back();
    }

    /// The input's vertex that each output is.
    [[nodiscard]] std::span<const std::size_t> order() const { return order_; }

    void skin(strided<glm::vec3> positions, strided<glm::vec3> normals, matrix_palette palette) const {
        const skin_input rest{.positions = positions_, .normals = normals_};
        std::size_t first = 0;
        detail::simd::unrolled<4>([&](auto last) {
            const std::size_t count = parts_[last].joints.size() / (last + 1);
            skin_part<last + 1>(parts_[last], skin_output{positions, normals}.subview(first, count),
                                rest.subview(first, count), palette.data());
            first += count;
        });
    }

private:
    struct part {
        std::vector<std::uint16_t> joints;
        std::vector<float> weights;  ///< all but each vertex's last
    };

    template <std::size_t Count>
    RIGCOAT_DETAIL_FLATTEN static void skin_part(const part& vertices, const skin_output out,
                                                 const skin_input in, const glm::mat4* palette) {
        using namespace detail::simd;
        const std::uint16_t* joints = vertices.joints.data();
        const float* weights = vertices.weights.data();
        for (std::size_t i = 0; i < out.positions.size(); ++i, joints += Count, weights += Count - 1) {
            f32x4 m[4], left = splat<f32x4>(1);
            const auto stored = load<f32x4>(weights);
            unrolled<Count>([&](auto k) {
                const f32x4 weight = k + 1 < Count ? spread<int{k}>(stored) : left;
                left -= weight;
                unrolled<4>([&](auto c) {
                    const auto column = load<f32x4>(&palette[joints[k]][glm::length_t{c}]);
                    m[c] = Count == 1 ? column
                           : k == 0   ? column * weight
                                      : multiply_add(column, weight, m[c]);
                });
            });
            const auto p = load<f32x4>(in.positions.data(i)), n = load<f32x4>(in.normals.data(i));
            const auto put = [](std::byte* to, f32x4 v) { store_xyz(to, permute_quads<0, 1, 1, 2>(v)); };
            put(out.positions.data(i), multiply_add(m[1], spread<1>(p), m[0] * spread<0>(p)) +
                                           multiply_add(m[2], spread<2>(p), m[3]));
            put(out.normals.data(i),
                multiply_add(m[2], spread<2>(n), multiply_add(m[1], spread<1>(n), m[0] * spread<0>(n))));
        }
    }

    std::vector<std::size_t> order_;
    std::array<part, 4> parts_;
    std::vector<glm::vec3> positions_, normals_;
};

}  // namespace rigcoat::conformance
