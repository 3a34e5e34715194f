// Takes a mesh's records or runs through the stages: weights, blends and outputs.

/// `Joints` is a kind of skinning with its palette. It has:
///
///     most_channels, channels()     how long an entry can be, and is, in multiples of 4
///     size(), write_entries(lanes)  the palette
///     has_leaders                   whether loose groups need theirs
///     loops_for(job)                loops that do all of a shared run's work, or null
///     share(entries)                readies a run for blend_shared, or says that its vertices must be taken
///     as loose blend_shared, blend_loose     some groups' blends, `most_channels` vectors apart write(job,
///     groups)            their vertices
template <class Joints>
class pipeline {
public:
    pipeline(const skin_job& job, Joints& joints) noexcept
        : table_(joints),
          job_(job),
          joints_(joints),
          in_place_(job.out.positions.data() == job.in.positions.data() ||
                    (!job.out.normals.empty() && job.out.normals.data() == job.in.normals.data()) ||
                    (!job.out.tangents.empty() && job.out.tangents.data() == job.in.tangents.data())) {}

    void skin() noexcept {
        if (job_.in.runs.empty()) {
            skin_records();
        } else {
            skin_runs();
        }
    }

    /// Skins every vertex from up to four slots. `decode(group, slots, first, count, stride)` gives a
    /// group's.
    template <class Decode>
    RIGCOAT_DETAIL_INLINE void skin_four_slots(Decode decode) noexcept {
        const std::size_t size = job_.in.positions.size();
        const auto stride = simd::splat<i32xn>(static_cast<std::int32_t>(table_.stride()));
        for (std::size_t first = 0; first < size; first += stage_groups * width) {
            const std::size_t count = least(size - first, stage_groups * width);
            for (std::size_t g = 0; g * width < count; ++g) {
                loose_[g].slots = &slots_[4 * g];
                decode(loose_[g], &slots_[4 * g], first + g * width, least(count - g * width, width), stride);
            }
            joints_.blend_loose(blends_[0], table_.data(), {loose_, groups_of(count)});
            queue(first, count, 1);
        }
        flush();
    }

private:
    static constexpr std::size_t least(std::size_t a, std::size_t b) noexcept { return a < b ? a : b; }
    static constexpr std::size_t groups_of(std::size_t vertices) noexcept {
        return (vertices + width - 1) / width;
    }

    /// Whether the last group of these vertices may be read and written whole.
    [[nodiscard]] bool may_run_on(std::size_t first, std::size_t count) const noexcept {
        return !in_place_ && first + groups_of(count) * width <= job_.in.positions.size();
    }

    /// Spec: WEIGHTS-2, SKIN-1, COR-21. A slot without weight takes the leader's joint, since its own may be
    /// anything.
    RIGCOAT_DETAIL_INLINE static void decode_records(loose_group& group, loose_slot* slots,
                                                     const std::byte* records, std::size_t step,
                                                     i32xn stride) noexcept {
        const auto front = simd::load_pairs(records, step);
        const auto joints = simd::as<i32xn>(front[0]);
        const auto pair = simd::as<u32xn>(front[1]),
                   last = simd::as<u32xn>(simd::load_pairs(records + 2, step)[1]);
        weight_decoder decoder;
        const f32xn weights[4]{decoder.first(simd::as<i32xn>(pair & 0xFFFFU)),
                               decoder.next(simd::as<i32xn>(pair >> 16)),
                               decoder.next(simd::as<i32xn>(last >> 16)), decoder.last()};
        i32xn leader = joints;
        if (simd::any(weights[0] == 0.0F)) [[unlikely]] {
            leader = simd::select(weights[2] > 0.0F, joints >> 16, joints >> 24);
            leader =
                simd::select(weights[0] > 0.0F, joints, simd::select(weights[1] > 0.0F, joints >> 8, leader));
        }
        simd::unrolled<4>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
            const i32xn joint = k == 0 ? leader : simd::select(weights[k] > 0.0F, joints >> 8 * k, leader);
            slots[k].weight = weights[k];
            simd::store(&slots[k].places, simd::small_product(joint & 0xFF, stride));
        });
        if constexpr (Joints::has_leaders)
            simd::store(&group.leaders, simd::small_product(leader & 0xFF, stride));
        group.count = simd::any(weights[2] + weights[3] > 0.0F) ? 4 : 2;
    }

    RIGCOAT_DETAIL_FLATTEN void skin_records() noexcept {
        const auto records = job_.in.weights;
        skin_four_slots([&](loose_group& group, loose_slot* slots, std::size_t first, std::size_t count,
                            i32xn stride) RIGCOAT_DETAIL_LAMBDA {
            const std::byte* from = records.data(first);
            std::size_t step = records.stride();
            std::byte padded[width][sizeof(packed_weights)];
            if (count < width) [[unlikely]] {
                for (std::size_t i = 0; i < width; ++i)
                    std::memcpy(padded[i], from + least(i, count - 1) * step, sizeof padded[i]);
                from = reinterpret_cast<const std::byte*>(padded);
                step = sizeof padded[0];
            }
            decode_records(group, slots, from, step, stride);
        });
    }

    RIGCOAT_DETAIL_FLATTEN void skin_runs() noexcept {
        const weight_runs runs = job_.in.runs;
        const run_words words = runs.words();
        const std::byte* const values = std::as_bytes(words).data();
        const direct_loops* const loops = joints_.loops_for(job_);
        for (std::size_t r = runs.first() == 0 ? 0 : find_run(words, runs.first()), first = 0;
             first < runs.size(); ++r) {
            const weight_run run = run_at(words, r);
            const run_overlap part(runs, run);
            const std::size_t slots = run.influences, step = 2 * std::size_t{run.vertex_count};
            const bool shared = !run.loose && share(run);
            const bool readable = shared || (run.loose && table_.is_whole());
            const bool at_end = run.end_value() + width > 2 * words.size();
            const std::size_t most = shared ? stage_groups : loose_slots / slots;
            std::size_t i = part.begin;
            if (loops != nullptr && shared && slots <= loops->size()) {
                std::size_t count = part.end - i;
                if (at_end || !may_run_on(first, count)) count -= count % width;
                if (queued_ != 0) flush();
                (*loops)[slots - 1](job_, shared_, {values + 2 * run.weight_at(0, i), step}, first,
                                    groups_of(count));
                first += count;
                i += count;
            }
            while (i < part.end) {
                std::size_t count = least(part.end - i, least(most, stage_groups - queued_) * width);
                planes rows{values + 2 * run.joint_at(0, i), step},
                    stored{values + 2 * run.weight_at(0, i), step};
                if (!readable || (at_end && count % width != 0)) [[unlikely]] {
                    count = least(count, width);
                    copy_group(run, i, count, shared);
                    rows = {reinterpret_cast<const std::byte*>(copied_rows_), 2 * width};
                    stored = {reinterpret_cast<const std::byte*>(copied_weights_), 2 * width};
                }
                // Vertices of one joint all have the same blend.
                const bool rigid = shared && slots == 1;
                if (shared) {
                    joints_.blend_shared(blends_[queued_], shared_, stored, rigid ? 1 : groups_of(count));
                } else {
                    blend_loose(rows, stored, slots, groups_of(count));
                }
                queue(first, count, rigid ? 0 : 1);
                first += count;
                i += count;
            }
        }
        flush();
    }

    /// Readies the joints of a run that is not loose. Returns whether its vertices can share them.
    RIGCOAT_DETAIL_INLINE bool share(const weight_run& run) noexcept {
        const std::size_t count = shared_.count = run.influences;
        std::uint16_t joints[max_influences], rows[max_influences];
        for (std::size_t k = 0; k < count; ++k)
            rows[k] = joints[k] = run_value(job_.in.runs.words(), run.first_value + k);
        if (!table_.is_whole()) table_.find_rows(rows, {joints, count});
        const float* entries[max_influences];
        for (std::size_t k = 0; k < count; ++k) {
            entries[k] = table_.entry(rows[k]);
            shared_.entries[k] = factors_of(entries[k], factors_ + k * factor_step);
        }
        return joints_.share({entries, count});
    }

    RIGCOAT_DETAIL_INLINE const float* factors_of(const float* entry, float* /*room*/) const noexcept {
        return entry;
    }

    RIGCOAT_DETAIL_INLINE const f32x4* factors_of(const float* entry, f32x4* room) const noexcept {
        for (std::size_t c = 0, channels = joints_.channels(); c < channels; c += 4) {
            const auto four = simd::load<f32x4>(entry + c);
            simd::unrolled<4>([&](auto i) RIGCOAT_DETAIL_LAMBDA {
                room[c + i] = simd::spread<int{decltype(i)::value}>(four);
            });
        }
        return room;
    }

    /// Copies a group's weights, and unless it is `shared` its rows of the table, filling the lanes past
    /// `count`.
    RIGCOAT_DETAIL_FLATTEN void copy_group(const weight_run run, std::size_t first, std::size_t count,
                                           bool shared) noexcept {
        const run_words words = job_.in.runs.words();
        std::uint16_t joints[max_influences * width];
        std::uint16_t* const to = table_.is_whole() ? copied_rows_ : joints;
        const auto copy = [&](std::uint16_t* lanes, std::size_t from, std::size_t different)
                              RIGCOAT_DETAIL_LAMBDA {
                                  if (different == width) {
                                      std::memcpy(lanes, std::as_bytes(words).data() + 2 * from, 2 * width);
                                      return;
                                  }
                                  for (std::size_t i = 0; i < width; ++i)
                                      lanes[i] = run_value(words, from + least(i, different - 1));
                              };
        for (std::size_t k = 0; k < run.influences; ++k) {
            copy(to + k * width, run.joint_at(k, first), run.loose ? count : 1);
            if (k + 1 < run.influences) copy(copied_weights_ + k * width, run.weight_at(k, first), count);
        }
        if (!shared && !table_.is_whole()) table_.find_rows(copied_rows_, {joints, run.influences * width});
    }

    /// Spec: WEIGHTS-23, COR-28. Lanes past a run's end read whatever follows, so rows are held inside the
    /// table.
    RIGCOAT_DETAIL_FLATTEN void blend_loose(planes rows, planes stored, std::size_t count,
                                            std::size_t groups) noexcept {
        const auto stride = simd::splat<i32xn>(static_cast<std::int32_t>(table_.stride()));
        const auto last_row = simd::splat<i32xn>(static_cast<std::int32_t>(table_.last_row()));
        for (std::size_t g = 0; g < groups; ++g) {
            loose_slot* const slots = &slots_[g * count];
            weight_decoder decoder;
            f32xn heaviest{};
            i32xn leader{};
            for (std::size_t k = 0; k < count; ++k) {
                const f32xn weight = k + 1 == count ? decoder.last() : decoder.next(stored.at(k, g));
                const i32xn places = simd::small_product(simd::lesser(rows.at(k, g), last_row), stride);
                slots[k].weight = weight;
                simd::store(&slots[k].places, places);
                if constexpr (Joints::has_leaders) {
                    leader = simd::select(weight > heaviest, places, leader);
                    heaviest = simd::greater(weight, heaviest);
                }
            }
            loose_[g].slots = slots;
            loose_[g].count = count;
            if constexpr (Joints::has_leaders) simd::store(&loose_[g].leaders, leader);
        }
        joints_.blend_loose(blends_[queued_], table_.data(), {loose_, groups});
    }

    /// Takes `count` vertices whose groups have just been blended, `step` blends apart.
    RIGCOAT_DETAIL_INLINE void queue(std::size_t first, std::size_t count, std::size_t step) noexcept {
        const std::size_t start = queued_, groups = groups_of(count);
        for (std::size_t g = 0; g < groups; ++g)
            queue_[start + g] = {blends_[start + g * step], first + g * width};
        queued_ = start + groups;
        if (count % width != 0 && !may_run_on(first, count)) [[unlikely]] {
            write_short_group(count % width);
        } else if (queued_ == stage_groups) {
            flush();
        }
    }

    RIGCOAT_DETAIL_INLINE void flush() noexcept {
        joints_.write(job_, {queue_, queued_});
        queued_ = 0;
    }

    /// Writes the queue, but only `count` vertices of its last group. Copies of them go through the same
    /// code, so that a vertex's bits do not depend on where in a mesh it is.
    RIGCOAT_DETAIL_FLATTEN void write_short_group(std::size_t count) noexcept {
        const auto [blend, first] = queue_[--queued_];
        flush();
        const auto& [out, in, options, offsets] = job_;
        group_copy<glm::vec3> positions(in.positions, first, count, true),
            normals(in.normals, first, count, !out.normals.empty());
        group_copy<glm::vec4> tangents(in.tangents, first, count, !out.tangents.empty());
        group_copy<std::uint32_t> centres(offsets, first, count, !offsets.empty());
        const blended_group group{blend, 0};
        joints_.write(
            {{positions.view(), normals.view(), tangents.view()},
             {.positions = positions.view(), .normals = normals.view(), .tangents = tangents.view()},
             options,
             centres.view()},
            {&group, 1});
        positions.copy_to(out.positions, first, count);
        normals.copy_to(out.normals, first, count);
        tangents.copy_to(out.tangents, first, count);
    }

    static constexpr std::size_t loose_slots = 4 * stage_groups;
    static constexpr std::size_t factor_step = width == 4 ? Joints::most_channels : 1;

    // Each stage fills what the next reads.
    joint_table<Joints> table_;
    f32xn blends_[stage_groups][Joints::most_channels];
    loose_slot slots_[loose_slots];
    factor factors_[max_influences * factor_step];
    loose_group loose_[stage_groups];
    shared_slots shared_;
    blended_group queue_[stage_groups];
    std::uint16_t copied_rows_[max_influences * width], copied_weights_[max_influences * width];
    const skin_job job_;
    Joints& joints_;
    std::size_t queued_ = 0;
    bool in_place_;
};
