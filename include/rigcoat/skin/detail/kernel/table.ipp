// The entries of a palette's joints, on the stack.

/// A joint for each lane, and where its entry goes.
struct entry_lanes {
    std::array<std::size_t, width> joints;
    std::array<std::byte*, width> entries;

    /// Writes four channels of each.
    RIGCOAT_DETAIL_INLINE void put(std::size_t channel, f32xn a, f32xn b, f32xn c, f32xn d) const noexcept {
        simd::scatter_transposed({a, b, c, d}, [&](std::size_t i, f32x4 four) RIGCOAT_DETAIL_LAMBDA {
            simd::store(entries[i] + 4 * channel, four);
        });
    }

    /// Writes a matrix that is given by columns, and three more channels.
    RIGCOAT_DETAIL_INLINE void put(std::size_t channel, const mat3xn& m, const vec3xn& t) const noexcept {
        put(channel, m.x.x, m.y.x, m.z.x, m.x.y);
        put(channel + 4, m.y.y, m.z.y, m.x.z, m.y.z);
        put(channel + 8, m.z.z, t.x, t.y, t.z);
    }
};

/// A palette that fits has its entries in its own order. Of a larger one, the table holds the joints that
/// were asked for since it was last full; a mesh's runs are sorted, so it seldom fills.
template <class Joints>
class joint_table {
public:
    explicit joint_table(const Joints& joints) noexcept
        : joints_(joints), stride_(4 * joints.channels()), capacity_(sizeof entries_ / stride_) {
        if (is_whole()) {
            used_ = joints.size();
            write_entries(0);
        } else {
            found_at_.fill(0);
        }
    }

    [[nodiscard]] bool is_whole() const noexcept { return joints_.size() <= capacity_; }
    [[nodiscard]] const std::byte* data() const noexcept {
        return reinterpret_cast<const std::byte*>(entries_);
    }
    [[nodiscard]] const float* entry(std::size_t row) const noexcept {
        return entries_ + row * (stride_ / 4);
    }
    [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
    [[nodiscard]] std::size_t last_row() const noexcept { return used_ - 1; }

    /// Gives the row of each of up to 256 joints. It may forget the rows that it gave before.
    RIGCOAT_DETAIL_FLATTEN void find_rows(std::uint16_t* rows,
                                          std::span<const std::uint16_t> wanted) noexcept {
        std::size_t written = used_;
        for (std::size_t i = 0; i < wanted.size();) {
            std::uint16_t& row = found_at_[wanted[i] % found_at_.size()];
            if (row >= used_ || joint_at_[row] != wanted[i]) {
                if (used_ == capacity_) {
                    written = used_ = i = 0;
                    continue;
                }
                row = static_cast<std::uint16_t>(used_);
                joint_at_[used_++] = wanted[i];
            }
            rows[i++] = row;
        }
        write_entries(written);
    }

private:
    RIGCOAT_DETAIL_FLATTEN void write_entries(std::size_t first) noexcept {
        const bool whole = is_whole();
        for (entry_lanes lanes; first < used_; first += width) {
            for (std::size_t i = 0; i < width; ++i) {
                const std::size_t row = first + i < used_ ? first + i : used_ - 1;
                lanes.joints[i] = whole ? row : joint_at_[row];
                lanes.entries[i] = reinterpret_cast<std::byte*>(entries_) + row * stride_;
            }
            joints_.write_entries(lanes);
        }
    }

    // The arrays are read only where they were written.
    alignas(64) float entries_[max_palette_size * Joints::most_channels];
    std::array<std::uint16_t, max_palette_size * Joints::most_channels / transform_channels> joint_at_;
    std::array<std::uint16_t, 1024> found_at_;
    const Joints& joints_;
    std::size_t stride_, capacity_, used_ = 0;
};
