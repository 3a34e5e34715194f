#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "../../../shelter/schedule.hpp"
#include "../../../wetness/passes.hpp"
#include "../ranges.hpp"
#include "avatar.hpp"

namespace rigcoat::inline v1::detail {

/// Gives the parts of wet avatars their words. Those have a buffer of their own, so dry avatars take none,
/// and the words stay where they are when the vertex streams are repacked.
class sky_wet_layout {
public:
    crowd_buffer words = 0, jobs = 0;

    [[nodiscard]] std::size_t bytes() const noexcept { return static_cast<std::size_t>(held_.bytes()); }
    [[nodiscard]] std::size_t most_jobs() const noexcept { return static_cast<std::size_t>(held_.jobs); }

    void release(sky_avatar& avatar) {
        for (sky_wet_part& part : avatar.wet_parts) ranges_.release(part.words);
        dirty_ = dirty_ || !avatar.wet_parts.empty();
        avatar.wet_parts.clear();
    }

    void lay_out(const sky_frame& frame, crowd_queue& queue, std::size_t budget) {
        const std::size_t most = frame.scene.options.max_buffer_bytes;
        dirty_ = dirty_ || !held_.fits(budget, most);
        // Those who go without are weighed against the others a few times a second.
        const bool weigh = !short_ || frame.moment.ticks() || budget != budget_;
        budget_ = budget;
        order_.clear();
        order_.reserve(frame.avatars.size());
        for (sky_avatar& avatar : frame.avatars) {
            if (!avatar.is_wet() || avatar.state->parts.empty()) {
                release(avatar);
                continue;
            }
            order_.push_back(&avatar);
            dirty_ = dirty_ || avatar.state->redrawn || (weigh && avatar.wet_parts.empty());
        }
        if (!dirty_) return;

        const sizes need = admit(budget, most);
        for (sky_avatar* avatar : order_) follow_outfit(*avatar, queue);
        crowd_recorder& record = frame.record;
        crowd_buffer old_words = copy_out(record);
        for (const change& each : changes_) {
            ranges_.release(each.part->words);
            each.part->words = ranges_.take(each.count);
        }
        resize(record, need, budget, most);
        fill(record, old_words);
        record.resize(old_words, "", 0);
        changes_.clear();
        dirty_ = false;
    }

private:
    struct sizes {
        std::uint64_t words = 0, jobs = 0;

        [[nodiscard]] std::uint64_t word_bytes() const noexcept { return crowd_buffer_bytes(4 * words); }
        [[nodiscard]] std::uint64_t job_bytes() const noexcept { return jobs * sizeof(wetness_job); }
        [[nodiscard]] std::uint64_t bytes() const noexcept { return word_bytes() + job_bytes(); }
        [[nodiscard]] bool fits(std::size_t budget, std::size_t most) const noexcept {
            return bytes() <= budget && (std::max)(word_bytes(), job_bytes()) <= most;
        }
    };

    /// A part that gets new words: zeros, or with a table those of its last LOD.
    struct change {
        sky_wet_part* part;
        std::uint32_t count;
        std::shared_ptr<const sky_tables::table> table{};
        std::uint32_t first_old = 0;
    };

    static const sky_wet_part* find(const std::vector<sky_wet_part>& parts, std::uint64_t id) noexcept {
        const auto found =
            std::find_if(parts.begin(), parts.end(), [id](const auto& p) { return p.id == id; });
        return found != parts.end() ? &*found : nullptr;
    }

    static sizes with(sizes sum, const sky_avatar& avatar) noexcept {
        for (const crowd_part& part : avatar.state->parts) {
            const sky_wet_part* const kept = part.shown() ? nullptr : find(avatar.wet_parts, part.id);
            sum.words += part.shown()      ? part.geometry().vertex_count()
                         : kept != nullptr ? kept->words.count
                                           : 0;
            ++sum.jobs;
        }
        return sum;
    }

    /// Keeps in the list as many as fit, the largest on the screen first, and returns what they need.
    sizes admit(std::size_t budget, std::size_t most) {
        sizes need;
        for (const sky_avatar* avatar : order_) need = with(need, *avatar);
        short_ = !need.fits(budget, most);
        if (!short_) return need;
        const auto rank = [](const sky_avatar* avatar) {
            const crowd_place& place = avatar->state->place;
            return std::pair(shelter_score(place.pixels, !avatar->wet_parts.empty()) +
                                 (place.own ? std::uint64_t{1} << 40 : 0),
                             ~avatar->index);
        };
        std::sort(order_.begin(), order_.end(),
                  [&](const auto* a, const auto* b) { return rank(a) > rank(b); });
        need = {};
        std::size_t count = 0;
        for (; with(need, *order_[count]).fits(budget, most); ++count) need = with(need, *order_[count]);
        for (std::size_t i = count; i < order_.size(); ++i) release(*order_[i]);
        order_.resize(count);
        return need;
    }

    void follow_outfit(sky_avatar& avatar, crowd_queue& queue) {
        if (!avatar.state->redrawn && !avatar.wet_parts.empty()) return;
        const std::vector<crowd_part>& worn = avatar.state->parts;
        std::vector<sky_wet_part> old =
            std::exchange(avatar.wet_parts, std::vector<sky_wet_part>(worn.size()));
        for (std::size_t i = 0; i < worn.size(); ++i) {
            const crowd_part& part = worn[i];
            sky_wet_part& wet = avatar.wet_parts[i];
            for (sky_wet_part& each : old) {
                if (each.id == part.id) std::swap(each, wet);
            }
            wet.id = part.id;
            wet.shown = part.shown();
            if (!part.shown() || (wet.words.count != 0 && wet.lod == part.lod)) continue;
            sky_tables& tables = part.mesh->sky->tables;
            changes_.push_back({&wet, part.geometry().vertex_count()});
            if (wet.words.count != 0) {
                changes_.back().table = tables.find(part.lod, wet.lod, queue);
            } else {
                avatar.water.sampled = false;  // new words know nothing of what covers them
            }
            wet.lod = part.lod;
            tables.foresee(part.lod, queue);
        }
        for (sky_wet_part& each : old) ranges_.release(each.words);
    }

    /// Returns a buffer with the words that are to be carried, or 0.
    crowd_buffer copy_out(crowd_recorder& record) {
        std::uint32_t count = 0;
        for (change& each : changes_) each.first_old = std::exchange(count, count + each.part->words.count);
        crowd_buffer copy = 0;
        record.resize(copy, "old wetness", std::size_t{4} * count);
        for (const change& each : changes_) {
            const crowd_range from = each.part->words;
            record.copy(copy, std::size_t{4} * each.first_old, words, std::size_t{4} * from.first,
                        std::size_t{4} * from.count);
        }
        return copy;
    }

    /// A buffer that is replaced gets a quarter more than it needs, where the limits allow, and has no gaps.
    void resize(crowd_recorder& record, const sizes& need, std::size_t budget, std::size_t most) {
        const auto suits = [](std::uint64_t held, std::uint64_t end, std::uint64_t used) {
            return end <= held && 3 * used >= held;
        };
        bool repack = !suits(held_.words, ranges_.end(), need.words);
        if (repack) held_.words = need.words + need.words / 4;
        if (!suits(held_.jobs, need.jobs, need.jobs)) held_.jobs = need.jobs + need.jobs / 4;
        if (!held_.fits(budget, most)) held_ = need, repack = true;
        record.resize(jobs, "wetness jobs", static_cast<std::size_t>(held_.job_bytes()));
        if (!repack) return;

        crowd_buffer old = std::exchange(words, 0);
        record.resize(words, "wetness", static_cast<std::size_t>(held_.word_bytes()));
        ranges_ = {};
        auto changed = changes_.begin();
        for (sky_avatar* avatar : order_) {
            for (sky_wet_part& part : avatar->wet_parts) {
                const crowd_range from = std::exchange(part.words, ranges_.take(part.words.count));
                if (changed != changes_.end() && changed->part == &part) {
                    ++changed;
                } else {
                    record.copy(words, std::size_t{4} * part.words.first, old, std::size_t{4} * from.first,
                                std::size_t{4} * from.count);
                }
            }
        }
        record.resize(old, "", 0);
    }

    void fill(crowd_recorder& record, crowd_buffer old_words) const {
        std::vector<wetness_carry_job> carries;
        std::vector<std::pair<std::shared_ptr<const sky_tables::table>, std::uint32_t>> tables;
        std::uint32_t sources = 0;
        for (const change& each : changes_) {
            const crowd_range to = each.part->words;
            if (!each.table) {
                record.clear(words, std::size_t{4} * to.first, std::size_t{4} * to.count);
                continue;
            }
            auto sent =
                std::find_if(tables.begin(), tables.end(), [&](auto& t) { return t.first == each.table; });
            if (sent == tables.end())
                sent = tables.insert(sent, {each.table, std::exchange(sources, sources + to.count)});
            carries.push_back({to.first, to.count, each.first_old, sent->second});
        }
        if (carries.empty()) return;
        wetness_buffers<crowd_buffer> buffers{.wetness = words, .old_wetness = old_words};
        record.resize(buffers.sources, "wetness sources", sources * sizeof(wetness_source));
        record.resize(buffers.carry_jobs, "wetness carry jobs", carries.size() * sizeof(wetness_carry_job));
        for (const auto& [table, first] : tables)
            record.upload(buffers.sources, first * sizeof(wetness_source), std::as_bytes(std::span(*table)),
                          table);
        record.upload(buffers.carry_jobs, 0, carries);
        record.dispatch(wetness_carry_pass(buffers, carries));
        record.resize(buffers.sources, "", 0);
        record.resize(buffers.carry_jobs, "", 0);
    }

    crowd_ranges ranges_;
    sizes held_;
    std::vector<sky_avatar*> order_;
    std::vector<change> changes_;
    std::size_t budget_ = 0;
    bool dirty_ = false, short_ = false;  ///< the second: not everyone who is wet fits
};

}  // namespace rigcoat::inline v1::detail
