#include <algorithm>
#include <set>
#include <tuple>

#include <glm/glm.hpp>

#include "operations/weld/oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

struct parsed_list {
    errc error = errc::ok;
    std::vector<loose_group> groups{};
    std::vector<weld_stamp> stamps{};
};

bool breaks_a_rule(const std::vector<loose_group>& groups) {
    std::set<std::tuple<int, std::uint32_t, std::uint32_t>> written;
    for (const loose_group& group : groups) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> order;
        std::set<std::uint32_t> meshes;
        for (const auto& [mesh, vertex] : group.members) {
            order.emplace_back(mesh, vertex);
            meshes.insert(mesh);
            for (const int flag : {1, 2}) {
                if ((group.welds & flag) != 0 && !written.emplace(flag, mesh, vertex).second) return true;
            }
        }
        if (group.welds < 1 || group.welds > 3 || !std::ranges::is_sorted(order)) return true;
        if (meshes.size() < 2 || meshes.size() > 8 || order.size() > 512) return true;
    }
    return false;
}

/// WELD-14, WELD-15.
parsed_list parse(const std::vector<std::uint32_t>& words) {
    if (words.size() < 2 || words.size() % 2 != 0) return {errc::truncated};
    const std::uint64_t stamps_at = 2 + 2 * std::uint64_t{words[0]},
                        members_at = stamps_at + 2 * std::uint64_t{words[1]};
    if (members_at > words.size()) return {errc::truncated};

    parsed_list list;
    std::vector<weld_member> members;
    for (std::size_t at = stamps_at; at < members_at; at += 2)
        list.stamps.push_back({words[at], words[at + 1]});
    for (std::size_t at = members_at; at < words.size(); at += 2) {
        if (words[at] >= list.stamps.size() || words[at + 1] >= list.stamps[words[at]].vertex_count)
            return {errc::index_out_of_range};
        members.push_back({words[at], words[at + 1]});
    }
    bool contiguous = true;
    std::uint64_t end = 0;
    for (std::size_t at = 2; at < stamps_at; at += 2) {
        contiguous = contiguous && words[at] == end;
        end = std::uint64_t{words[at]} + words[at + 1] % 65536;
        if (end > members.size()) return {errc::index_out_of_range};
        list.groups.push_back(
            {static_cast<std::uint16_t>(words[at + 1] / 65536),
             {members.begin() + words[at], members.begin() + static_cast<std::ptrdiff_t>(end)}});
    }
    if (!contiguous || end != members.size() || breaks_a_rule(list.groups)) return {errc::invalid_data};
    return list;
}

/// One value that a frame writes, and the vertices of the shared buffer that get it.
struct welded_value {
    std::vector<std::size_t> vertices;
    glm::dvec3 value, tolerance;
};

/// WELD-16 to WELD-18, for one stream.
std::vector<welded_value> welded_values(const parsed_list& list, const std::vector<weld_slot>& slots,
                                        const std::vector<glm::vec3>& stream, bool normals) {
    std::vector<welded_value> out;
    for (const loose_group& group : list.groups) {
        if (stream.empty() || (group.welds & (normals ? 2 : 1)) == 0) continue;
        std::map<std::uint32_t, glm::dvec3> leaders;
        std::vector<std::size_t> vertices;
        bool stale = false;
        for (const auto& [mesh, vertex] : group.members) {
            if (slots[mesh].hidden != 0) continue;
            stale = stale || slots[mesh].generation != list.stamps[mesh].generation;
            if (stale) break;
            vertices.push_back(std::size_t{slots[mesh].first_vertex} + vertex);
            leaders.try_emplace(mesh, stream[vertices.back()]);
        }
        if (stale || leaders.size() < 2) continue;

        glm::dvec3 sum(0.0), magnitude(0.0);
        for (const auto& [mesh, value] : leaders) {
            sum += value;
            magnitude += glm::abs(value);
        }
        const auto count = static_cast<double>(leaders.size());
        const double length = glm::length(sum);
        if (!normals) {
            out.push_back({vertices, sum / count, 24 * float_unit * magnitude / count});
        } else if (length * length >= 0x1p-12) {
            out.push_back({vertices, sum / length,
                           glm::dvec3(float_unit * (16 + 32 * glm::length(magnitude) / length))});
        }
    }
    return out;
}

constexpr std::array<const char*, 3> welded_streams{"positions", "normals", "previous_positions"};

}  // namespace

expectation apply(const buffers& inputs) {
    const weld_frame frame = requested_frame(inputs);
    const parsed_list list = parse(frame.list);
    if (list.error != errc::ok) return list.error;
    if (frame.slots.size() < list.stamps.size()) return errc::index_out_of_range;
    for (std::size_t m = 0; m < list.stamps.size(); ++m) {
        const weld_slot& slot = frame.slots[m];
        if (slot.hidden == 0 && slot.vertex_count > 0 && slot.generation == 0 &&
            list.stamps[m].generation > 0)
            return errc::invalid_data;
        if (slot.hidden != 0 || slot.generation != list.stamps[m].generation) continue;
        if (slot.vertex_count < list.stamps[m].vertex_count ||
            std::uint64_t{slot.first_vertex} + slot.vertex_count > frame.positions.size())
            return errc::index_out_of_range;
    }

    expectation out;
    for (const std::string name : welded_streams) {
        std::vector<bounded_value> values;
        for (const float x : inputs.get<float>(name)) values.push_back({x, 0});
        for (const welded_value& w :
             welded_values(list, frame.slots, inputs.get<glm::vec3>(name), name == "normals")) {
            for (const std::size_t v : w.vertices) {
                for (int k = 0; k < 3; ++k)
                    values[3 * v + static_cast<std::size_t>(k)] = {w.value[k], w.tolerance[k]};
            }
        }
        out.bounded(name, values);
    }
    return out;
}

std::string apply_invariant(const buffers& inputs, const buffers& outputs) {
    const parsed_list list = parse(inputs.get<std::uint32_t>("list"));
    const auto slots = inputs.get<weld_slot>("slots");
    for (const std::string name : welded_streams) {
        const auto got = outputs.get<std::array<std::uint32_t, 3>>(name);
        auto wanted = inputs.get<std::array<std::uint32_t, 3>>(name);
        for (const welded_value& w :
             welded_values(list, slots, inputs.get<glm::vec3>(name), name == "normals")) {
            for (const std::size_t v : w.vertices) wanted[v] = got[w.vertices[0]];
        }
        const auto wrong = std::ranges::mismatch(got, wanted).in1;
        if (wrong != got.end()) {
            return (name == "normals" ? "WELD-17: " : "WELD-16: ") + name + "[" +
                   std::to_string(wrong - got.begin()) +
                   "] has neither its group's bits nor, outside a group, its own";
        }
    }
    return {};
}

}  // namespace rigcoat::conformance::weld_oracle
