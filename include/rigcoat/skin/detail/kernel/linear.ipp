// Linear skinning at one level. Spec: SKIN-1 to SKIN-6, SKIN-11 to SKIN-13.

// clang-format off
#include "stretched.ipp"
#include "blends.ipp"
#include "outputs.ipp"
#include "direct.ipp"
#include "table.ipp"
#include "pipeline.ipp"
// clang-format on

/// The columns of N. A joint that is not stretched keeps its own, so that a vertex's bits do not depend on
/// what else the palette holds.
RIGCOAT_DETAIL_INLINE simd::mat3xn normal_columns(const simd::mat3xn& a) noexcept {
    using simd::f32xn;
    const simd::mat3xn c = cofactors(a);
    const f32xn determinant = dot(a.x, c.x), squared = squared_norm(a);
    const f32xn least = simd::greater(squared * simd::sqrt(squared) * 0x1p-12F, simd::splat<f32xn>(0x1p-90F));
    const f32xn scale = simd::negated_where(
        determinant < 0.0F,
        simd::inverse_cube_root(simd::greater(simd::with_sign(determinant, determinant), least)));
    const simd::i32xn own = stretched(a);
    return {select(own, c.x * scale, a.x), select(own, c.y * scale, a.y), select(own, c.z * scale, a.z)};
}

/// A palette of matrices, for `pipeline`. If normals need them, an entry's normal matrix follows its
/// transform.
class matrix_joints {
public:
    static constexpr std::size_t most_channels = 24;
    static constexpr bool has_leaders = false;

    matrix_joints(matrix_palette palette, bool per_joint_normals) noexcept
        : palette_(palette), has_normals_(per_joint_normals && any_stretched(palette)) {}

    [[nodiscard]] std::size_t size() const noexcept { return palette_.size(); }
    [[nodiscard]] std::size_t channels() const noexcept {
        return has_normals_ ? most_channels : transform_channels;
    }

    RIGCOAT_DETAIL_INLINE void write_entries(const entry_lanes& lanes) const noexcept {
        const auto matrix = [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA -> const glm::mat4& {
            return palette_[lanes.joints[i]];
        };
        const mat3xn a = simd::load_columns(matrix);
        const auto t =
            simd::gather_transposed([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return &matrix(i)[3]; });
        lanes.put(0, a, {t[0], t[1], t[2]});
        if (has_normals_) lanes.put(transform_channels, normal_columns(a), {});
    }

    [[nodiscard]] const direct_loops* loops_for(const skin_job& job) const noexcept {
        const auto& [out, in, options, offsets] = job;
        if (!out.tangents.empty() || in.positions.stride() != 12 || out.positions.stride() != 12)
            return nullptr;
        if (out.normals.empty()) return &direct_loops_for<normals_by::nothing>;
        if (in.normals.stride() != 12 || out.normals.stride() != 12 || inverts(options.normals))
            return nullptr;
        return has_normals_ ? &direct_loops_for<normals_by::own_matrix>
                            : &direct_loops_for<normals_by::transform>;
    }

    static bool share(std::span<const float* const> /*entries*/) noexcept { return true; }

    RIGCOAT_DETAIL_FLATTEN void blend_shared(f32xn* out, const shared_slots& slots, planes stored,
                                             std::size_t groups) const noexcept {
        const std::size_t count = slots.count;
        const bool normals = has_normals_;
        for (std::size_t g = 0; g < groups; ++g, out += most_channels) {
            f32xn weights[max_influences];
            blend_shared_transform(out, weights, slots, count, stored, g);
            if (normals)
                blend_shared_channels<transform_channels, 9>(
                    out, slots, count, [&](std::size_t k) RIGCOAT_DETAIL_LAMBDA { return weights[k]; });
        }
    }

    RIGCOAT_DETAIL_INLINE void blend_loose(f32xn* out, const std::byte* table,
                                           std::span<const loose_group> groups) const noexcept {
        blend_loose_twelve(out, most_channels, table, groups);
        if (has_normals_)
            blend_loose_twelve(out + transform_channels, most_channels, table + 4 * transform_channels,
                               groups);
    }

    RIGCOAT_DETAIL_INLINE void write(const skin_job& job,
                                     std::span<const blended_group> groups) const noexcept {
        if (!job.out.normals.empty())
            write_normals(job, groups, has_normals_ ? transform_channels : 0, inverts(job.options.normals));
        write_positions(job, groups);
        if (!job.out.tangents.empty()) write_tangents(job, groups, 0);
    }

private:
    static bool inverts(normal_rule rule) noexcept {
        return rule != normal_rule::blended && rule != normal_rule::per_joint;
    }

    matrix_palette palette_;
    bool has_normals_;
};

/// How many of a palette's joints the job's weights can address.
inline std::size_t joints_addressed(const skin_job& job, std::size_t palette_size) noexcept {
    const std::size_t most = job.in.runs.empty() ? max_palette_size : max_run_palette_size;
    return palette_size < most ? palette_size : most;
}

inline void skin_with_matrices(const skin_job& job, matrix_palette palette) noexcept {
    matrix_joints joints(palette.first(joints_addressed(job, palette.size())),
                         job.options.normals == normal_rule::per_joint && !job.out.normals.empty());
    pipeline(job, joints).skin();
    simd::leave_level();
}
