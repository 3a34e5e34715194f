#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "detail/bone_groups.hpp"

namespace rigcoat::inline v1 {

inline namespace RIGCOAT_DETAIL_TARGET {

/// Decomposes a palette into four rows a bone, which hold every finite matrix. Fails, writing nothing, if the
/// sizes differ. It never allocates. Spec: COR-18 to COR-20.
inline result<cor_bone_losses> write_cor_bones(std::span<cor_sheared_bone> out,
                                               matrix_palette palette) noexcept {
    return detail::write_bones(out, palette);
}

/// The same into three rows a bone, which drop shear.
inline result<cor_bone_losses> write_cor_bones(std::span<cor_bone> out, matrix_palette palette) noexcept {
    return detail::write_bones(out, palette);
}

}  // namespace RIGCOAT_DETAIL_TARGET

namespace detail {
/// The bones of a history whose form was left to the library. They go to `skin_cor` and `cor_bone_matrix`,
/// but give no `data()` to upload: a shader reads one form, so name it, as in
/// `cor_bone_history<cor_sheared_bone>`.
class bones_of_unnamed_form {
public:
    explicit bones_of_unnamed_form(std::span<const cor_sheared_bone> bones) noexcept : bones_(bones) {}

    operator std::span<const cor_sheared_bone>() const noexcept { return bones_; }
    [[nodiscard]] std::size_t size() const noexcept { return bones_.size(); }
    [[nodiscard]] cor_sheared_bone operator[](std::size_t i) const noexcept { return bones_[i]; }

private:
    std::span<const cor_sheared_bone> bones_;
};
}  // namespace detail

/// One mesh's bones for this frame and the last, so that a palette is decomposed once however many passes and
/// frames read it. By default it holds any matrix. To upload the bones, name the form that your shader reads:
/// `Bone` is `cor_sheared_bone`, or `cor_bone`, which drops shear. Only the constructor allocates. Spec:
/// COR-26.
template <class Bone = void>
class cor_bone_history {
    using stored = std::conditional_t<std::is_void_v<Bone>, cor_sheared_bone, Bone>;
    using view =
        std::conditional_t<std::is_void_v<Bone>, detail::bones_of_unnamed_form, std::span<const stored>>;

public:
    explicit cor_bone_history(std::size_t palette_size = 0)
        : current_(palette_size), previous_(palette_size) {}

    /// Starts a frame. Fails, changing nothing, if the palette's size is not the constructor's.
    template <class Target = detail::simd::this_target>
    result<cor_bone_losses> advance(matrix_palette palette) noexcept {
        const auto losses = detail::write_bones<stored>(previous_, palette);
        if (!losses) return losses;
        current_.swap(previous_);
        frames_ = frames_ == 0 ? 1 : 2;
        size_ = current_.size();
        return losses;
    }

    /// Forgets the past, after a cut or a teleport: the next frame will show no motion.
    void reset() noexcept { frames_ = 0; }

    /// Empty before the first `advance`, so that skinning without one fails.
    [[nodiscard]] view current() const noexcept { return view(std::span(current_.data(), size_)); }
    /// The frame before `current`, or `current` itself if there was none.
    [[nodiscard]] view previous() const noexcept { return frames_ < 2 ? current() : view(previous_); }

private:
    std::vector<stored> current_, previous_;
    std::size_t size_ = 0;
    int frames_ = 0;  ///< how many of the two are filled
};

}  // namespace rigcoat::inline v1
