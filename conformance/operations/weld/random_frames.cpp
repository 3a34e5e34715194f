#include <algorithm>
#include <set>

#include "operations/skin/random.hpp"
#include "operations/weld/oracle.hpp"
#include "operations/weld/random.hpp"

// The random requests of `weld.apply`.
namespace rigcoat::conformance::weld_random {
namespace {

/// A valid list in the making. Every member is a vertex that nothing else has.
struct drawn_list {
    std::vector<weld_stamp> stamps;
    std::vector<loose_group> groups{};

    weld_member new_member(std::uint32_t mesh) { return {mesh, stamps[mesh].vertex_count++}; }

    void add_pin(choices& draw) {
        const std::uint32_t host = draw.below(stamps.size()), further = 1 + draw.below(stamps.size() - 1);
        const std::uint32_t second = draw.wide(0, 65536), third = draw.wide(0, 65536 - second);
        loose_group pin{draw.pick<std::uint16_t>({4, 12, 8}),
                        {new_member(host), new_member(host), new_member(host)},
                        {{second, third}}};
        draw.repeat(1, 4, [&] {
            pin.members.push_back(new_member((host + further) % static_cast<std::uint32_t>(stamps.size())));
        });
        groups.push_back(pin);
    }

    void add_group(choices& draw) {
        loose_group group{static_cast<std::uint16_t>(1 + draw.below(3)), {}};
        const std::uint32_t first = draw.below(stamps.size());
        std::set<std::uint32_t> meshes{first, (first + 1) % static_cast<std::uint32_t>(stamps.size())};
        for (std::uint32_t more = draw.one_in(3) ? draw.wide(0, 20) : 0; more > 0 && meshes.size() < 8;
             --more)
            meshes.insert(draw.below(stamps.size()));
        const bool crowded = draw.one_in(60);
        for (const std::uint32_t mesh : meshes) {
            const auto leader = static_cast<std::uint32_t>(group.members.size());
            for (std::size_t copies = crowded ? 512 / meshes.size() : 1 + draw.below(3); copies > 0; --copies)
                group.members.push_back(new_member(mesh));
            if (draw.one_in(3)) std::swap(group.members[leader], group.members.back());
            if (group.welds == 2 || !draw.one_in(4)) continue;
            draw.repeat(1, 20, [&] {
                group.extras.push_back({leader | draw.wide(0, 65535) << 16, new_member(mesh).vertex});
            });
        }
        groups.push_back(group);
        if (group.welds == 1 && draw.one_in(3)) groups.push_back({2, group.members});
    }

    /// Has a group name the vertex of another, or of itself, again. That is a fault unless they only read it.
    void reuse_a_vertex(choices& draw) {
        loose_group& group = groups[draw.below(groups.size())];
        const loose_group& other = groups[draw.below(groups.size())];
        const bool carried = draw.one_in(2) && group.welds < 4 && !group.extras.empty();
        weld_member& member =
            group.members[carried ? group.extras[0][0] % 65536 : draw.below(group.members.size())];
        for (const weld_member& same : carried ? group.members : other.members) {
            if (same.mesh == member.mesh) (carried ? group.extras[0][1] : member.vertex) = same.vertex;
        }
    }
};

/// Places the meshes in any order, with gaps. Returns the buffers' length.
std::uint32_t place_meshes(choices& draw, std::vector<weld_slot>& slots,
                           const std::vector<weld_stamp>& stamps) {
    std::vector<std::size_t> order;
    for (std::size_t n = 0; n < stamps.size(); ++n) order.insert(order.end() - draw.below(n + 1), n);
    slots.resize(stamps.size());
    std::uint32_t end = 0;
    for (const std::size_t mesh : order) {
        weld_slot& slot = slots[mesh];
        slot = {end + draw.below(3), stamps[mesh].vertex_count + draw.below(2), stamps[mesh].generation, 0};
        end = slot.first_vertex + slot.vertex_count;
        if (draw.one_in(8)) slot.hidden = draw.pick({1U, 256U, 65536U, 0x80000000U});
        if (draw.one_in(12)) slot.generation ^= 1U << draw.below(32);
        // Nothing may read a mesh that has dropped out.
        if ((slot.hidden != 0 || slot.generation != stamps[mesh].generation) && draw.one_in(3))
            slot.first_vertex += 0xFFFF0000;
    }
    return end;
}

/// The faults of WELD-15 and WELD-19. What they leave valid is as good a request as any.
void break_frame(choices& draw, weld_frame& frame) {
    weld_slot& slot = frame.slots[draw.below(frame.slots.size())];
    std::uint32_t& word = frame.list[draw.below(frame.list.size())];
    switch (draw.below(8)) {
        case 0:
            word += draw.pick({1U, ~0U, 65536U, 1U << 20});
            break;
        case 1:
            word ^= 1U << draw.below(32);
            break;
        case 2:
            word = draw.below(4);
            break;
        case 3:
            frame.list.resize(frame.list.size() + 2 - draw.below(5));
            break;
        case 4:
            slot.vertex_count -= std::min(slot.vertex_count, 2U);
            break;
        case 5:
            slot.first_vertex = draw.pick({static_cast<std::uint32_t>(frame.positions.size()), ~0U});
            break;
        case 6:
            slot.generation = 0;
            break;
        default:
            frame.slots.pop_back();
    }
}

}  // namespace

buffers apply(choices& draw) {
    const bool with_normals = draw.below(4) != 0, with_previous = draw.one_in(2),
               with_tangents = draw.one_in(2);
    drawn_list list{
        draw.list(2, draw.one_in(10) ? 300 : 10, [&] { return weld_stamp{draw.wide(0, UINT32_MAX), 0}; })};
    draw.repeat(0, 300, [&] { draw.one_in(4) ? list.add_pin(draw) : list.add_group(draw); });
    if (draw.one_in(8) && !list.groups.empty()) list.reuse_a_vertex(draw);
    if (draw.one_in(4) && list.groups.empty()) list.stamps.clear();
    weld_frame frame{list_words(list.groups, list.stamps), {}, {}, {}, {}};
    const std::uint32_t length = place_meshes(draw, frame.slots, list.stamps);
    if (draw.one_in(6) || frame.slots.empty()) frame.slots.push_back({length, 5, 0, 0});

    // The values come from one choice, so that cutting a group does not shift all later choices.
    choices values(draw.bits(), 0);
    // Sums of the shortest normals, and the shortest tangents, lie on either side of what is left alone.
    const double normal_size = draw.pick({1.0, 1.0, 0.012}), tangent_size = draw.pick({1.0, 0.02});
    for (std::uint32_t v = 0; v < length; ++v) {
        frame.positions.emplace_back(skin_random::any_translation(values));
        if (with_normals) frame.normals.emplace_back(skin_random::any_vector(values, normal_size));
        if (with_previous) frame.previous_positions.emplace_back(skin_random::any_translation(values));
        if (with_tangents)
            frame.tangents.push_back({skin_random::any_vector(values, tangent_size), values.real(-1, 1)});
    }
    if (draw.one_in(6)) break_frame(draw, frame);
    if (weld_oracle::is_left_to_rounding(frame)) frame.tangents.clear();
    if (weld_oracle::is_left_to_rounding(frame)) frame.normals.clear();
    return apply_request(frame);
}

}  // namespace rigcoat::conformance::weld_random
