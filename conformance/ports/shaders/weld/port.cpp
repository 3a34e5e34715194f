#include <algorithm>
#include <bit>
#include <set>

#include <rigcoat/crowd/detail/weld_pass.hpp>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/skin/wearers.hpp"
#include "protocol/weld.hpp"
#include "system/append.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace trials::weld_port {
namespace {

reply snap(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "positions", 12);
    return in_one_way(gpu, in, "WELD-1")
        .kernel("weld_snap", {gpu.upload(in.raw("positions")), gpu.upload(in.raw("normals"))}, count, count,
                {{"vertices", sizeof(weld_vertex)}});
}

void skin_to_rest(trial& t, const buffers& in) {
    const u32 count = count_of(in, "weights", 10);
    const bool given = !in.raw("normals").empty(), left_out = t.same.below(2) == 0 && t.is(way::lavish);
    const wearers crowd(t, {{.vertex_count = count}}, count, count_of(in, "palette", 48));
    const std::vector<skin_batch> batches = crowd.batches(t);
    const shared_buffer vertices(t, "the rest vertices", crowd.outputs, sizeof(weld_vertex));
    const weld_rest_buffers<buffer> memory{
        t.gpu.upload(batches),
        shared_buffer(t, "weights", crowd.inputs, 10, {in.raw("weights")}),
        shared_buffer(t, "positions", crowd.inputs, 12, {in.raw("positions")}),
        shared_buffer(t, "normals", crowd.inputs, 12, {in.raw("normals")}),
        shared_buffer(t, "palettes", crowd.joints, 48, wearers::posed(in.raw("palette"))),
        vertices};
    t.run({t.looping(weld_rest_pass(
        memory, {count == 0 ? 0 : static_cast<u32>(batches.size() - 1), given && !left_out}))});

    const auto made = from_bytes<weld_vertex>(vertices.read(wearers::counted)[0]);
    for (const weld_vertex& vertex : made) {
        t.require(vertex.normal[3] == 0, "a rest vertex must end in a zero");
        t.require(!left_out || vertex.normal == weld_direction{},
                  "without normals, a rest vertex's must be zero");
    }
    for (const auto& [name, data] : rest_reply(made)) {
        if (!left_out || name == "positions") t.answer(name, data);
    }
}

reply rest(device& gpu, const buffers& in) {
    return in_every_way(gpu, in, "WELD-2", [&](trial& t) { skin_to_rest(t, in); });
}

reply compare(device& gpu, const buffers& in) {
    const auto rule = detail::make_weld_rule(in.one<weld_options>("options"));
    if (!rule) return rule.error();
    const struct {
        detail::weld_rule rule;
        u32 count;
    } constants{*rule, count_of(in, "first", sizeof(weld_point))};
    return in_one_way(gpu, in, "WELD-9")
        .kernel("weld_compare", {gpu.upload(in.raw("first")), gpu.upload(in.raw("second"))}, constants,
                constants.count, {{"verdicts", 4}});
}

/// A request's points among another avatar's, which come in couples that each make one pair. The two lie in
/// cells of their own where the distance allows, and so fill the table until its probes wrap.
struct crowded_points {
    std::vector<weld_point> all;
    u32 first = 0, count = 0, couples = 0;

    crowded_points(trial& t, const std::vector<weld_point>& own, bool apart)
        : count(static_cast<u32>(own.size())) {
        std::set<std::uint16_t> avatars;
        for (const weld_point& point : own) avatars.insert(point.avatar);
        std::uint16_t avatar = 0;
        while (avatars.contains(avatar) && avatar != 65535) ++avatar;
        const u32 filling = std::min(std::bit_ceil(count + 400) - count, 8000U) / 2;
        couples = avatars.contains(avatar) ? 0 : t.by_way(20U, filling, 100U);
        first = 2 * t.by_way(couples / 2, couples, 0U);
        for (u32 k = 0; k < couples; ++k) {
            const weld_point point{
                .position = {static_cast<int>(k + 1) << 16, t.same.between(-9999, 9999) * 65536, 7},
                .weights = {.weights = {65535}},
                .avatar = avatar};
            all.insert(all.end(), 2, point);
            all.back().position[0] -= apart ? 1 : 0;
            all.back().mesh = 1;
        }
        all.insert(all.begin() + first, own.begin(), own.end());
    }
};

/// Searches with room for `capacity` pairs. Gives those that were stored, sorted, and how many there are.
std::pair<std::vector<weld_pair>, u32> search(trial& t, std::vector<weld_point> points, u32 capacity,
                                              const weld_options& options) {
    const auto count = static_cast<u32>(points.size());
    // The least table that the passes promise to take. What follows it looks empty, as the table does.
    const u32 cell_count =
        t.is(way::described) ? static_cast<u32>(detail::weld_cell_count(count)) : std::bit_ceil(2 * count);
    if (count != 0) points.push_back(points.back());
    const shared_buffer cells(t, "the cells", packed(1, cell_count), 12, {}, 0),
        links(t, "the links", packed(1, count), 4),
        pairs(t, "the pairs", packed(1, 1 + std::size_t{3} * capacity), 4, {0U});
    std::vector<dispatch> passes;
    for (const auto& pass : value_or_throw(weld_search_passes<buffer>(
             {t.gpu.upload(points), cells, links, pairs}, count, capacity, options))) {
        passes.push_back(t.looping(pass));
        passes.back().constants.at(offsetof(weld_search_constants, cell_count) / 4) = cell_count;
    }
    t.run(passes);
    cells.require_kept_within_jobs();
    links.require_kept_within_jobs();
    const bytes stored = pairs.read()[0];
    const u32 found = from_bytes<u32>(std::span(stored).first(4))[0];
    // A point is within reach of 27 cells of 32 points at most.
    t.require(found <= std::uint64_t{count} * 27 * 32, "weld_search counted more pairs than there can be");
    auto listed =
        from_bytes<weld_pair>(std::span(stored).subspan(4, sizeof(weld_pair) * std::min(found, capacity)));
    std::ranges::sort(listed, detail::pair_before);
    return {listed, found};
}

void search_among_others(trial& t, const std::vector<weld_point>& points, const weld_options& options) {
    const crowded_points crowd(t, points, value_or_throw(detail::make_weld_rule(options)).max_distance != 0);
    const u32 capacity = t.by_way(static_cast<u32>(crowd.all.size()), crowd.couples / 2, 0U);
    auto [pairs, found] = search(t, crowd.all, capacity, options);
    if (found > capacity) {
        const auto [all, again] = search(t, crowd.all, found, options);
        t.require(again == found, "weld_search must count every pair, whatever its capacity");
        t.require(std::ranges::includes(all, pairs, detail::pair_before),
                  "weld_search must fill its capacity with pairs");
        pairs = all;
    }
    std::vector<weld_pair> own;
    u32 couples = 0;
    for (const weld_pair& pair : pairs) {
        const bool is_own = pair.first - crowd.first < crowd.count;
        if (is_own) own.push_back({pair.first - crowd.first, pair.second - crowd.first, pair.verdict});
        couples += !is_own && pair.second == pair.first + 1 ? 1 : 0;
    }
    t.require(couples == crowd.couples && own.size() + couples == pairs.size(),
              "another avatar's pairs must each be found once, also where a probe of the table wraps");
    t.answer("pairs", own);
}

buffers pairs_of(device& gpu, const buffers& in, const std::vector<weld_point>& points) {
    const auto options = in.one<weld_options>("options");
    return in_every_way(gpu, in, "WELD-11", [&](trial& t) { search_among_others(t, points, options); });
}

reply pairs(device& gpu, const buffers& in) {
    return pairs_of(gpu, in, in.get<weld_point>("points"));
}

/// The host finds the borders and makes the groups, and the shaders search.
reply discover(device& gpu, const buffers& in) {
    const std::vector<grid_mesh> meshes = requested_meshes(in);
    const auto boundaries = boundaries_of(meshes);
    if (!boundaries) return boundaries.error();
    const auto bind = bind_shape_of(meshes);
    if (!bind) return bind.error();
    const auto found = pairs_of(gpu, in, *gather_weld_points(*boundaries, 0)).get<weld_pair>("pairs");
    const auto seams = detail::build_seams(*boundaries, *bind, found, in.one<weld_options>("options"));
    if (!seams) return seams.error();
    return buffers{{"list", encode_weld_list(seams->list)}, {"pairs", seams->pairs}};
}

/// A request's avatar, and twins of one another that have its list but other vertices. The last twin is in no
/// list of jobs.
class welded_crowd {
public:
    welded_crowd(trial& t, const buffers& in)
        : t_(t), in_(in), list_(in.get<u32>("list")), groups_(list_.at(0)), meshes_(list_.at(1)) {
        const u32 count = count_of(in, "positions", 12);
        const u32 room = 20000 / (count + static_cast<u32>(list_.size()));
        avatars_ = 3 + std::min(t.is(way::starved) ? 200 / (groups_ + 1) : 0, room);
        places_ = t.place_far(32, std::vector<std::size_t>(avatars_ + 1, count));
        // Each stream is off in one of the other two ways.
        const u32 some = t.same.below(8);
        streams_ = t.by_way(7U, some, ~some) &
                   ((given("normals") ? preskin_normals : 0) | (given("tangents") ? preskin_tangents : 0) |
                    (given("previous_positions") ? preskin_previous_positions : 0));
    }

    /// With one list for the whole crowd, joined as WELD-14 says.
    void weld_joined() const {
        words groups{groups_ * avatars_, meshes_ * avatars_}, stamps, entries;
        std::vector<weld_slot> slots;
        for (const std::size_t avatar : t_.order(avatars_)) {
            const auto before = static_cast<u32>(entries.size() / 2),
                       first_mesh = static_cast<u32>(slots.size());
            const auto own_stamps = list_.begin() + 2 + std::ptrdiff_t{2} * groups_,
                       own_entries = own_stamps + std::ptrdiff_t{2} * meshes_;
            stamps.insert(stamps.end(), own_stamps, own_entries);
            entries.insert(entries.end(), own_entries, list_.end());
            for (std::size_t g = 1; g <= groups_; ++g) {
                groups.insert(groups.end(), {list_[2 * g] + before, list_[2 * g + 1]});
                for (std::size_t k = 0; k < list_[2 * g + 1] % 65536; ++k)
                    entries[2 * (list_[2 * g] + before + k)] += first_mesh;
            }
            append(slots, slots_of(avatar));
        }
        append(groups, stamps);
        append(groups, entries);
        const streams now = fresh_streams();
        dispatch pass = t_.looping(value_or_throw(weld_apply_pass<buffer>(
            {t_.gpu.upload(groups), t_.gpu.upload(slots), now[0], now[1], now[2], now[3]},
            value_or_throw(decode_weld_list(groups)), slots, places_.end, streams_)));
        open_up(pass, 3, {{3, now[1]}, {4, now[2]}});
        t_.run({pass});
        answer(now);
    }

    /// With a job for each avatar. The twins share a list that lacks the first group and has a spare stamp,
    /// so no field of their jobs is the request's. Previous positions take a dispatch of their own.
    void weld_shared() const {
        if (groups_ == 0) return;
        words other = list_;
        other.insert(other.begin() + 2 + std::ptrdiff_t{2} * (groups_ + meshes_), {0, 0});
        other.erase(other.begin() + 2, other.begin() + 4);
        other[0] -= 1;
        other[1] += 1;
        const layout lists = t_.place({list_.size() / 2, other.size() / 2}),
                     slots = t_.place(std::vector<std::size_t>(avatars_ + 1, meshes_));
        std::vector<buffer_value> contents;
        std::vector<detail::weld_crowd_job> jobs;
        for (std::size_t avatar = 0; avatar <= avatars_; ++avatar) {
            contents.emplace_back(slots_of(avatar));
            const words& own = avatar == 0 ? list_ : other;
            jobs.push_back({lists.first[avatar == 0 ? 0 : 1], own[0], own[1], slots.first[avatar]});
        }
        const detail::weld_crowd_job uncounted = jobs.back();
        jobs.pop_back();
        (jobs = t_.listed(jobs)).push_back(uncounted);
        const streams now = fresh_streams();
        detail::weld_crowd_buffers<buffer> memory{
            shared_buffer(t_, "lists", lists, 8, {list_, other}),
            shared_buffer(t_, "slots", slots, sizeof(weld_slot), contents),
            now[0],
            now[1],
            t_.gpu.upload(jobs),
            now[3]};
        std::vector passes{t_.looping(detail::weld_crowd_pass(
            memory,
            {avatars_, (streams_ & preskin_normals) == 0 ? 0 : streams_ & ~preskin_previous_positions},
            groups_))};
        memory.positions = now[2];
        if ((streams_ & preskin_previous_positions) != 0)
            passes.push_back(t_.looping(detail::weld_crowd_pass(memory, {avatars_, 0}, groups_)));
        for (dispatch& pass : passes) pass.workgroups.z = t_.any_count(avatars_);
        open_up(passes[0], 2, {{3, now[1]}, {5, now[3]}});
        t_.run(passes);
        answer(now);
    }

    static constexpr std::array names{"positions", "normals", "previous_positions", "tangents"};

private:
    using streams = std::vector<shared_buffer>;

    [[nodiscard]] bool given(const char* name) const { return !in_.raw(name).empty(); }

    /// Gives every stream its workgroups and its buffer, so that only its flag keeps it from being welded.
    void open_up(dispatch& pass, u32 rows, const std::map<std::size_t, buffer>& bindings) const {
        if (t_.is(way::described)) return;
        pass.workgroups.y = rows;
        for (const auto& [slot, memory] : bindings) pass.bindings.at(slot) = {memory, true};
    }

    [[nodiscard]] std::vector<weld_slot> slots_of(std::size_t avatar) const {
        auto slots = in_.get<weld_slot>("slots");
        slots.resize(meshes_);
        for (weld_slot& slot : slots) slot.first_vertex += places_.first[avatar];
        return slots;
    }

    [[nodiscard]] streams fresh_streams() const {
        streams all;
        for (const char* name : names) {
            const bytes& own = in_.raw(given(name) ? name : "positions");
            std::vector<buffer_value> contents(avatars_ + 1, negated(own));
            contents[0] = own;
            all.emplace_back(t_, name, places_, all.size() == 3 ? 16 : 12, contents);
        }
        return all;
    }

    void answer(const streams& now) const {
        constexpr std::array needs{0U, preskin_normals, preskin_previous_positions,
                                   preskin_normals | preskin_tangents};
        for (std::size_t s = 0; s < names.size(); ++s) {
            const bool welded = (needs.at(s) & ~streams_) == 0;
            const std::vector<bytes> avatars = now[s].read(welded ? avatars_ : 0);
            if (!welded && t_.is(way::described)) t_.answer(names.at(s), in_.raw(names.at(s)));
            if (!welded) continue;
            t_.answer(names.at(s), avatars[0]);
            t_.require(std::count(avatars.begin() + 1, avatars.end(), avatars[1]) + 1 == std::ssize(avatars),
                       std::string("avatars that are alike must get the same ") + names.at(s));
        }
    }

    trial& t_;
    const buffers& in_;
    words list_;
    u32 groups_, meshes_, avatars_ = 0, streams_ = 0;
    layout places_;
};

reply apply(device& gpu, const buffers& in) {
    const auto weld = [&](trial& t) {
        const welded_crowd crowd(t, in);
        crowd.weld_joined();
        crowd.weld_shared();
    };
    return in_every_way(gpu, in, "WELD-16", weld, {welded_crowd::names.begin(), welded_crowd::names.end()});
}

}  // namespace
}  // namespace trials::weld_port

handlers weld_shaders(compute::device& gpu) {
    namespace port = trials::weld_port;
    return trials::on_device(gpu, {{"weld.snap", port::snap},
                                   {"weld.rest", port::rest},
                                   {"weld.compare", port::compare},
                                   {"weld.pairs", port::pairs},
                                   {"weld.discover", port::discover},
                                   {"weld.apply", port::apply}});
}

}  // namespace rigcoat::conformance
