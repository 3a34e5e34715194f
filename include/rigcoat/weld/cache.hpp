#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "discover.hpp"

namespace rigcoat::inline v1 {

/// A cache's totals, for a log line. The groups and boundary vertices are in its `seams()`.
struct weld_counters {
    std::size_t recomputes = 0;  ///< results taken
    std::size_t discarded = 0;   ///< results that were stale, unfinished or failed
    std::size_t boundaries = 0;  ///< meshes whose borders the jobs had to find
    double seconds = 0;          ///< what the caller reported for all of them
};

/// What became of a job that was handed back.
enum class weld_job_outcome : std::uint8_t {
    stale,    ///< the job was empty or the avatar has changed since, so the seams are as they were
    applied,  ///< the cache's seams are now the job's
};

/// One avatar's seams, and when to find them again. It owns no thread and never waits: the frame's thread
/// takes a job, any thread runs it, and the frame's thread hands it back. Spec: WELD-20 to WELD-22.
///
/// `MeshPointer` points to a `const weld_mesh`, and is null for an empty slot. A job holds copies of the
/// pointers. Make it a shared or reference-counted pointer that keeps the viewed data alive, or else keep
/// that data alive and unchanged until the slot has been replaced and the jobs taken before then have run, or
/// until the cache is `up_to_date()` with no job running. One job's end is not enough: a job that fails
/// leaves the later slots for the next one to read.
template <class MeshPointer = const weld_mesh*>
class weld_cache {
    static constexpr std::uint32_t never_attached = 0xFFFFFFFFU;

    struct slot_state {
        MeshPointer mesh{};
        std::uint32_t generation = never_attached;
        std::uint64_t changed_at = 0;  ///< the revision of its last change
        bool known = true;             ///< whether its boundary is up to date
    };

public:
    /// A snapshot of the avatar. It shares nothing with the cache, which may change or go while it runs.
    class job {
    public:
        /// False when there was nothing to do.
        explicit operator bool() const noexcept { return revision_ != 0; }

        /// Finds the borders that are not known, then the seams.
        void run() {
            for (std::size_t i = 0; i < slots_.size(); ++i) {
                if (slots_[i].known) continue;
                auto found = find_weld_boundary(*slots_[i].mesh);
                if (!found) {
                    seams_ = status{found.error().code, found.error().message, found.error().index, i};
                    return;
                }
                boundaries_[i] = *std::move(found);
                slots_[i].known = true;
                ++found_;
            }
            for (std::size_t i = 0; i < slots_.size(); ++i) boundaries_[i].generation = slots_[i].generation;
            seams_ = discover_weld_seams(boundaries_, options_);
        }

    private:
        friend weld_cache;
        std::uint64_t revision_ = 0;
        weld_options options_;
        std::vector<slot_state> slots_;
        std::vector<weld_boundary> boundaries_;
        std::size_t found_ = 0;
        result<weld_seams> seams_{status{errc::cancelled, "the job was not run"}};
    };

    /// An avatar with room for this many meshes. Its list always numbers that many, so that a crowd's table
    /// of meshes keeps its shape as outfits change.
    explicit weld_cache(std::size_t slots) : slots_(slots), boundaries_(slots) {
        seams_.list = *detail::make_weld_list({.meshes = std::vector(slots, weld_stamp{never_attached})});
        detail::weld_list_maker::mark_from_cache(seams_.list);
    }

    /// Attaches a mesh, replaces it for an outfit or LOD change, or with a null pointer detaches it. The slot
    /// gets a new generation, so the old list leaves it alone from now on.
    status set_mesh(std::size_t slot, MeshPointer mesh) {
        if (slot >= slots_.size()) return {errc::index_out_of_range, "the cache has no such slot", slot};
        if (!mesh && !slots_[slot].mesh) return {};
        slots_[slot].generation = slots_[slot].generation % never_attached + 1;
        change(slot, std::move(mesh));
        return {};
    }

    /// The slot's mesh with another rest palette or other positions, but the same vertex numbers. The old
    /// list goes on welding it until the new one is ready.
    status set_shape(std::size_t slot, MeshPointer mesh) {
        if (slot >= slots_.size()) return {errc::index_out_of_range, "the cache has no such slot", slot};
        if (!mesh || !slots_[slot].mesh)
            return {errc::invalid_data, "only an attached mesh can change shape", slot};
        change(slot, std::move(mesh));
        return {};
    }

    /// Asks for new seams only if the options differ. Every boundary is kept.
    status set_options(const weld_options& options) noexcept {
        if (const auto rule = detail::make_weld_rule(options); !rule) return rule.error();
        if (options != options_) ++revision_;
        options_ = options;
        return {};
    }

    /// A job if anything has changed since the last one was taken. Otherwise an empty job, with no
    /// allocation.
    [[nodiscard]] job take_job() {
        job next;
        if (taken_ == revision_) return next;
        next.options_ = options_;
        next.slots_ = slots_;
        next.boundaries_ = boundaries_;
        next.revision_ = taken_ = revision_;
        return next;
    }

    /// Takes back one of this cache's jobs, with the time that it ran for. A job that failed gives its
    /// error, with the slot as `part`, and is not offered again until something changes. One that was never
    /// run gives `cancelled`, and is.
    result<weld_job_outcome> finish(job done, double seconds = 0) {
        if (!done) return weld_job_outcome::stale;
        if (!could_have_made(done)) return status{errc::invalid_data, "the job was taken from another cache"};
        counters_.seconds += seconds;
        counters_.boundaries += done.found_;
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            // Even a stale job's borders hold for the meshes that have not changed since.
            if (slots_[i].known || !done.slots_[i].known || slots_[i].changed_at > done.revision_) continue;
            boundaries_[i] = std::move(done.boundaries_[i]);
            slots_[i].known = true;
        }
        if (done.revision_ == revision_ && done.seams_) {
            seams_ = *std::move(done.seams_);
            detail::weld_list_maker::mark_from_cache(seams_.list);
            finished_ = revision_;
            ++counters_.recomputes;
            return weld_job_outcome::applied;
        }
        ++counters_.discarded;
        if (done.revision_ != revision_) return weld_job_outcome::stale;
        if (done.seams_.error().code == errc::cancelled) taken_ = finished_;
        return done.seams_.error();
    }

    /// The latest result. It is always safe to apply with the slots' present generations.
    [[nodiscard]] const weld_seams& seams() const noexcept { return seams_; }
    /// Whether `seams()` reflects every change.
    [[nodiscard]] bool up_to_date() const noexcept { return finished_ == revision_; }
    /// For the slot's `weld_target` or `weld_slot`. It is 0 only if there is no such slot, and nor is any
    /// stamp of the cache's lists, so a generation that was left out is always refused.
    [[nodiscard]] std::uint32_t generation(std::size_t slot) const noexcept {
        return slot < slots_.size() ? slots_[slot].generation : 0;
    }
    [[nodiscard]] const weld_counters& counters() const noexcept { return counters_; }

private:
    [[nodiscard]] bool could_have_made(const job& done) const noexcept {
        if (done.revision_ > revision_ || done.slots_.size() != slots_.size()) return false;
        const auto address = [](const slot_state& slot) { return slot.mesh ? &*slot.mesh : nullptr; };
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            const slot_state &now = slots_[i], &then = done.slots_[i];
            if (now.changed_at > done.revision_) continue;
            if (now.generation != then.generation || address(now) != address(then)) return false;
        }
        return done.revision_ != revision_ || done.options_ == options_;
    }

    void change(std::size_t slot, MeshPointer mesh) {
        slots_[slot].known = !mesh;
        slots_[slot].mesh = std::move(mesh);
        slots_[slot].changed_at = ++revision_;
        boundaries_[slot] = {};
    }

    std::vector<slot_state> slots_;
    std::vector<weld_boundary> boundaries_;
    weld_options options_;
    weld_seams seams_;
    weld_counters counters_;
    std::uint64_t revision_ = 0, taken_ = 0, finished_ = 0;
};

}  // namespace rigcoat::inline v1
