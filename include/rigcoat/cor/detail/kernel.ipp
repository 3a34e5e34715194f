// Skinning about centres at one level, on the stages of linear skinning. Spec: COR-21 to COR-25, COR-28.

/// A bone in each lane. Spec: COR-15, COR-16.
struct bone_lanes {
    f32xn q[4];
    mat3xn p;  ///< by rows
    vec3xn t;

    /// Lane i takes the bone `joint(i)`.
    template <class Joint>
    RIGCOAT_DETAIL_INLINE bone_lanes(bone_span bones, Joint joint) noexcept {
        const auto row = [&](std::size_t r) RIGCOAT_DETAIL_LAMBDA {
            return simd::gather_transposed([&](std::size_t i)
                                               RIGCOAT_DETAIL_LAMBDA { return bones.row(joint(i), r); });
        };
        const auto rotation = row(0), a = row(1), b = row(2);
        simd::unrolled<4>([&](auto i) RIGCOAT_DETAIL_LAMBDA { q[i] = rotation[i]; });
        if (bones.rows == 3) {
            const f32xn zero{};
            p = {{b[0], zero, zero}, {zero, b[1], zero}, {zero, zero, b[2]}};
            t = {a[0], a[1], a[2]};
        } else {
            const auto c = row(3);
            p = {{a[0], a[1], a[2]}, {b[0], b[1], b[2]}, {c[0], c[1], c[2]}};
            t = {a[3], b[3], c[3]};
        }
    }

    [[nodiscard]] RIGCOAT_DETAIL_INLINE vec3xn diagonal() const noexcept { return {p.x.x, p.y.y, p.z.z}; }

    /// The sum of the squares of P's other entries.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE f32xn squared_shear() const noexcept {
        const vec3xn upper{p.x.y, p.x.z, p.y.z}, lower{p.y.x, p.z.x, p.z.y};
        return dot(upper, upper, dot(lower, lower));
    }

    /// Where P is further from diagonal than a quarter of what the bounds allow for rounding.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE i32xn sheared() const noexcept {
        return squared_shear() > dot(diagonal(), diagonal()) * 0x1p-38F;
    }

    /// Where it is a rotation with a positive uniform scale, but for an exporter's rounding. Spec: COR-25.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE i32xn uniform() const noexcept {
        const f32xn mean = (p.x.x + p.y.y + p.z.z) * (1.0F / 3);
        const vec3xn uneven = diagonal() - vec3xn{mean, mean, mean};
        return (mean > 0x1p-30F) & (dot(uneven, uneven, squared_shear()) < mean * mean * 0x1p-24F);
    }

    /// +1 for an ordinary bone, -1 for a mirrored one and 0 for a collapsed one. Spec: COR-17.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE f32xn kind() const noexcept {
        const i32xn whole = (p.x.x > 0.0F) & (p.y.y > 0.0F) & ((p.z.z > 0.0F) | (p.z.z < 0.0F));
        return simd::masked(whole, simd::with_sign(simd::splat<f32xn>(1.0F), p.z.z));
    }
};

/// The rotation of a quaternion by rows, where `two` is 2 over its squared length.
RIGCOAT_DETAIL_INLINE mat3xn rotation_rows(const f32xn* q, f32xn two) noexcept {
    using simd::multiply_add;
    using simd::multiply_subtract;
    const f32xn x = q[0], y = q[1], z = q[2], w = q[3], one = simd::splat<f32xn>(1.0F);
    const f32xn x2 = x * two, y2 = y * two, z2 = z * two, xy = x2 * y, xz = x2 * z, yz = y2 * z;
    const f32xn not_x = multiply_subtract(x2, x, one), not_y = multiply_subtract(y2, y, one);
    return {{multiply_subtract(z2, z, not_y), multiply_subtract(z2, w, xy), multiply_add(y2, w, xz)},
            {multiply_add(z2, w, xy), multiply_subtract(z2, z, not_x), multiply_subtract(x2, w, yz)},
            {multiply_subtract(y2, w, xz), multiply_add(x2, w, yz), multiply_subtract(y2, y, not_x)}};
}

RIGCOAT_DETAIL_INLINE f32xn dot_of_four(const f32xn* a, const f32xn* b) noexcept {
    return dot(vec3xn{a[0], a[1], a[2]}, vec3xn{b[0], b[1], b[2]}, a[3] * b[3]);
}

/// A palette of bones, for `pipeline`. An entry is the bone's transform, its quaternion, P's diagonal, its
/// kind and, if any bone has shear, the rest of P. Once they are blended, A takes the place of all but the
/// transform.
class bone_joints {
public:
    static constexpr std::size_t most_channels = 28;
    static constexpr bool has_leaders = true;

    RIGCOAT_DETAIL_FLATTEN bone_joints(bone_span bones, normal_rule rule) noexcept : bones_(bones) {
        i32xn sheared{}, stretched{};
        for (std::size_t first = 0; first < bones.size; first += width) {
            const bone_lanes some(bones, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                return first + i < bones.size ? first + i : first;
            });
            sheared |= some.sheared();
            stretched |= ~some.uniform();
        }
        sheared_ = simd::any(sheared);
        inverse_transpose_ =
            rule == normal_rule::per_joint ? simd::any(stretched) : rule != normal_rule::blended;
    }

    [[nodiscard]] std::size_t size() const noexcept { return bones_.size; }
    [[nodiscard]] std::size_t channels() const noexcept { return sheared_ ? most_channels : shear; }

    RIGCOAT_DETAIL_INLINE void write_entries(const entry_lanes& lanes) const noexcept {
        const bone_lanes bone(bones_, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return lanes.joints[i]; });
        const mat3xn r = rotation_rows(bone.q, simd::splat<f32xn>(2.0F)), &p = bone.p;
        lanes.put(0,
                  {r * vec3xn{p.x.x, p.y.x, p.z.x}, r * vec3xn{p.x.y, p.y.y, p.z.y},
                   r * vec3xn{p.x.z, p.y.z, p.z.z}},
                  bone.t);
        lanes.put(rotation, bone.q[0], bone.q[1], bone.q[2], bone.q[3]);
        lanes.put(scale, p.x.x, p.y.y, p.z.z, bone.kind());
        if (!sheared_) return;
        // A bone without shear gives the same positions whether or not another has it.
        const i32xn kept = bone.sheared();
        const auto of = [kept](f32xn entry) RIGCOAT_DETAIL_LAMBDA { return simd::masked(kept, entry); };
        lanes.put(shear, of(p.y.x), of(p.z.x), of(p.x.y), of(p.z.y));
        lanes.put(shear + 4, of(p.x.z), of(p.y.z), f32xn{}, f32xn{});
    }

    static const direct_loops* loops_for(const skin_job& /*job*/) noexcept { return nullptr; }

    /// Vertices can share signs if each bone, as a leader, would give the same ones or their opposites. Spec:
    /// COR-21.
    RIGCOAT_DETAIL_INLINE bool share(std::span<const float* const> entries) noexcept {
        const auto agreement = [&](std::size_t i, std::size_t k) {
            const float *a = entries[i] + rotation, *b = entries[k] + rotation;
            return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
        };
        // Quaternions that are each within 45 degrees of the first are within 90 of one another.
        bool close = true;
        signs_[0] = 1;
        for (std::size_t k = 1; k < entries.size(); ++k) {
            const float with_first = agreement(0, k);
            signs_[k] = std::copysign(1.0F, with_first);
            close = close && with_first * signs_[k] > 0.72F;
        }
        for (std::size_t k = 1; !close && k < entries.size(); ++k) {
            for (std::size_t i = 0; i < k; ++i) {
                if (agreement(i, k) * signs_[i] * signs_[k] < 0x1p-12F) return false;
            }
        }
        return true;
    }

    RIGCOAT_DETAIL_FLATTEN void blend_shared(f32xn* blends, const shared_slots& slots, planes stored,
                                             std::size_t groups) const noexcept {
        const std::size_t count = slots.count;
        for (std::size_t g = 0; g < groups; ++g) {
            f32xn* const out = blends + g * most_channels;
            f32xn weights[max_influences];
            blend_shared_transform(out, weights, slots, count, stored, g);
            shared_sum<4> turns(slots.entries[0] + rotation, weights[0]),
                scales(slots.entries[0] + scale, weights[0]);
            for (std::size_t k = 1; k < count; ++k) {
                turns.add(slots.entries[k] + rotation, weights[k] * signs_[k]);
                scales.add(slots.entries[k] + scale, weights[k]);
            }
            turns.put(out + rotation);
            scales.put(out + scale);
            if (sheared_)
                blend_shared_channels<shear, 6>(
                    out, slots, count, [&](std::size_t k) RIGCOAT_DETAIL_LAMBDA { return weights[k]; });
        }
        turn(blends, groups);
    }

    RIGCOAT_DETAIL_FLATTEN void blend_loose(f32xn* blends, const std::byte* table,
                                            std::span<const loose_group> groups) const noexcept {
        blend_loose_twelve(blends, most_channels, table, groups);
        if (sheared_) blend_loose_twelve(blends + scale, most_channels, table + 4 * scale, groups);
        for (std::size_t g = 0; g < groups.size(); ++g) {
            f32xn* const out = blends + g * most_channels;
            if (!sheared_) blend_loose_channels<scale, 1>(out, table, groups[g]);
            blend_rotations(out + rotation, table + 4 * rotation, groups[g]);
        }
        turn(blends, groups.size());
    }

    RIGCOAT_DETAIL_INLINE void write(const skin_job& job,
                                     std::span<const blended_group> groups) const noexcept {
        if (!job.out.normals.empty()) write_normals(job, groups, turning, inverse_transpose_);
        write_turned_positions(job, groups);
        if (!job.out.tangents.empty()) write_tangents(job, groups, turning);
    }

private:
    static constexpr std::size_t rotation = transform_channels, scale = 16, kind = 19, shear = 20,
                                 turning = rotation;

    /// Spec: COR-21.
    RIGCOAT_DETAIL_INLINE static void blend_rotations(f32xn* out, const std::byte* table,
                                                      const loose_group& group) noexcept {
        const auto at = [table](const lane_places& places) RIGCOAT_DETAIL_LAMBDA {
            return simd::gather_transposed([&](std::size_t i)
                                               RIGCOAT_DETAIL_LAMBDA { return table + places[i]; });
        };
        const auto leader = at(group.leaders);
        f32xn sum[4]{};
        for (std::size_t k = 0; k < group.count; ++k) {
            const auto q = at(group.slots[k].places);
            const f32xn weight =
                simd::negated_where(dot_of_four(q.data(), leader.data()) < 0.0F, group.slots[k].weight);
            simd::unrolled<4>(
                [&](auto i) RIGCOAT_DETAIL_LAMBDA { sum[i] = simd::multiply_add(q[i], weight, sum[i]); });
        }
        simd::unrolled<4>([&](auto i) RIGCOAT_DETAIL_LAMBDA { out[i] = sum[i]; });
    }

    /// Puts A into each blend. Spec: COR-22, COR-24.
    RIGCOAT_DETAIL_FLATTEN void turn(f32xn* blend, std::size_t groups) const noexcept {
        const bool sheared = sheared_;
        for (; groups != 0; --groups, blend += most_channels) {
            const f32xn *const q = blend + rotation, *const s = blend + scale, *const h = blend + shear;
            const mat3xn r = rotation_rows(q, 2.0F / dot_of_four(q, q));
            // The blend of the kinds falls short of +-1 by at least the lightest weight unless they all
            // agree.
            const i32xn mixed = blend[kind] * blend[kind] < 1 - weight_unit;
            const auto row = [&](const vec3xn& v) RIGCOAT_DETAIL_LAMBDA -> vec3xn {
                const vec3xn scaled{v.x * s[0], v.y * s[1], v.z * s[2]};
                if (!sheared) return scaled;
                using simd::multiply_add;
                return {multiply_add(v.z, h[1], multiply_add(v.y, h[0], scaled.x)),
                        multiply_add(v.z, h[3], multiply_add(v.x, h[2], scaled.y)),
                        multiply_add(v.y, h[5], multiply_add(v.x, h[4], scaled.z))};
            };
            const vec3xn x = row(r.x), y = row(r.y), z = row(r.z);
            const f32xn a[9]{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
            simd::unrolled<9>([&](auto c) RIGCOAT_DETAIL_LAMBDA { blend[turning + c] = a[c]; });
            if (!simd::any(mixed)) [[likely]]
                continue;
            for (std::size_t c = 0; c < 9; ++c)
                blend[turning + c] = simd::select(mixed, blend[c], blend[turning + c]);
        }
    }

    /// Each octave of steps is the first one, with a greater exponent.
    template <class Words>
    RIGCOAT_DETAIL_INLINE static f32xn steps_of(Words words, const std::byte* first,
                                                std::size_t stride) noexcept {
        if constexpr (Words::size == 4) {
            return simd::generate<f32xn>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                return cor_steps[simd::load<std::uint8_t>(first + i * stride + 3)];
            });
        } else {
            const auto octave = simd::as<i32xn>(simd::as<u32xn>(words) >> 27);
            return simd::as<f32xn>(simd::as<i32xn>(look_up(cor_steps.data(), words >> 24)) + (octave << 23));
        }
    }

    /// Spec: COR-2.
    RIGCOAT_DETAIL_INLINE static vec3xn load_offsets(const std::byte* first, std::size_t stride) noexcept {
        const i32xn words = stride == 4 ? simd::load<i32xn>(first)
                                        : simd::generate<i32xn>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                                              return simd::load<std::int32_t>(first + i * stride);
                                          });
        const f32xn steps = steps_of(words, first, stride);
        return vec3xn{simd::convert<f32xn>(words << 24 >> 24), simd::convert<f32xn>(words << 16 >> 24),
                      simd::convert<f32xn>(words << 8 >> 24)} *
               steps;
    }

    /// Spec: COR-22.
    RIGCOAT_DETAIL_FLATTEN static void write_turned_positions(
        const skin_job& job, std::span<const blended_group> groups) noexcept {
        const auto in = job.in.positions;
        const auto out = job.out.positions;
        const auto offsets = job.offsets;
        for (const auto [blend, first] : groups) {
            const vec3xn offset = load_offsets(offsets.data(first), offsets.stride());
            const vec3xn centre = transformed(blend, simd::load_vec3(in.data(first), in.stride()) + offset);
            simd::store_vec3(out.data(first), out.stride(), centre - matrix_at(blend + turning) * offset);
        }
    }

    bone_span bones_;
    bool sheared_, inverse_transpose_;
    float signs_[max_influences];  ///< of the run that was last shared
};

inline void skin_with_bones(const skin_job& job, bone_span bones) noexcept {
    bones.size = joints_addressed(job, bones.size);
    bone_joints joints(bones, job.options.normals);
    pipeline(job, joints).skin();
    simd::leave_level();
}
