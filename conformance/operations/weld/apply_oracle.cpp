#include <algorithm>
#include <set>

#include <glm/glm.hpp>

#include "operations/weld/oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

/// The least |s|² of WELD-17 and |f|² of WELD-44.
constexpr double least_square = 0x1p-12;

struct parsed_list {
    errc error = errc::ok;
    std::vector<loose_group> groups{};
    std::vector<weld_stamp> stamps{};
};

bool is_a_pin(const loose_group& group) {
    return group.welds >= 4;
}

bool concerns(const loose_group& group, bool normals) {
    return (group.welds & (normals ? 2 + 8 : 1 + 4)) != 0;
}

struct carried_vertex {
    std::size_t place;
    double share;
    std::uint32_t vertex;
};

std::vector<carried_vertex> carried_by(const loose_group& group) {
    std::vector<carried_vertex> all;
    for (const auto [low, high] : group.extras) {
        if (group.welds % 2 == 1) all.push_back({low % 65536, (low >> 16) / 65536.0, high});
    }
    return all;
}

bool is_out_of_range(const loose_group& group, const std::vector<weld_stamp>& stamps) {
    const auto is_past = [&](const weld_member& one) {
        return one.mesh >= stamps.size() || one.vertex >= stamps[one.mesh].vertex_count;
    };
    return std::ranges::any_of(group.members, is_past) ||
           std::ranges::any_of(carried_by(group), [&](const carried_vertex& one) {
               return one.place >= group.members.size() ||
                      is_past({group.members[one.place].mesh, one.vertex});
           });
}

bool is_malformed(const loose_group& group) {
    std::vector<std::uint32_t> order;
    for (const weld_member& member : group.members) order.push_back(member.mesh);
    const std::size_t meshes = std::set(order.begin(), order.end()).size();
    if (!std::set{1, 2, 3, 4, 8, 12}.contains(group.welds) || meshes < 2 || meshes > 8 ||
        order.size() > 512 || (group.welds == 2 && !group.extras.empty()))
        return true;
    if (!is_a_pin(group)) {
        return !std::ranges::is_sorted(order) ||
               std::ranges::any_of(carried_by(group), [&](const carried_vertex& one) {
                   return one.place > 0 && order[one.place - 1] == order[one.place];
               });
    }
    return meshes != 2 || order.size() < 4 || std::ranges::count(order, order[0]) != 3 ||
           order[1] != order[0] || order[2] != order[0] || group.extras.size() != 1 ||
           std::uint64_t{group.extras[0][0]} + group.extras[0][1] > 65536;
}

bool has_a_race(const std::vector<loose_group>& groups, bool normals) {
    std::multiset<std::pair<std::uint32_t, std::uint32_t>> written, read;
    for (const loose_group& group : groups) {
        if (!concerns(group, normals)) continue;
        for (std::size_t n = 0; n < group.members.size(); ++n)
            (is_a_pin(group) && n < 3 ? read : written)
                .emplace(group.members[n].mesh, group.members[n].vertex);
        for (const carried_vertex& one : carried_by(group)) {
            if (!normals) written.emplace(group.members[one.place].mesh, one.vertex);
        }
    }
    return std::ranges::any_of(written,
                               [&](const auto& one) { return written.count(one) > 1 || read.contains(one); });
}

/// WELD-14, WELD-15.
parsed_list parse(const std::vector<std::uint32_t>& words) {
    if (words.size() < 2 || words.size() % 2 != 0) return {errc::truncated};
    const std::uint64_t stamps_at = 2 + 2 * std::uint64_t{words[0]},
                        rest_at = stamps_at + 2 * std::uint64_t{words[1]};
    if (rest_at > words.size()) return {errc::truncated};

    parsed_list list;
    for (std::size_t at = stamps_at; at < rest_at; at += 2) list.stamps.push_back({words[at], words[at + 1]});
    bool contiguous = true;
    std::uint64_t end = rest_at;
    for (std::size_t at = 2; at < stamps_at; at += 2) {
        const std::uint64_t first = rest_at + 2 * std::uint64_t{words[at]},
                            extras_at = first + 2 * (words[at + 1] % 65536);
        contiguous = contiguous && first == end;
        end = extras_at + 2 * (words[at + 1] >> 20);
        if (end > words.size()) return {errc::index_out_of_range};
        loose_group& group = list.groups.emplace_back();
        group.welds = static_cast<std::uint16_t>(words[at + 1] / 65536 % 16);
        for (std::size_t n = first; n < extras_at; n += 2) group.members.push_back({words[n], words[n + 1]});
        for (std::size_t n = extras_at; n < end; n += 2) group.extras.push_back({words[n], words[n + 1]});
    }
    if (!contiguous || end != words.size()) return {errc::invalid_data};
    for (const loose_group& group : list.groups) {
        if (is_out_of_range(group, list.stamps)) return {errc::index_out_of_range};
    }
    if (std::ranges::any_of(list.groups, is_malformed) || has_a_race(list.groups, false) ||
        has_a_race(list.groups, true))
        return {errc::invalid_data};
    return list;
}

/// One value that a frame writes, and the vertices of the shared buffer that get it.
struct welded_value {
    std::vector<std::size_t> vertices;
    glm::dvec3 value, tolerance;
};

/// WELD-18.
bool is_skipped(const loose_group& group, const parsed_list& list, const std::vector<weld_slot>& slots) {
    std::set<std::uint32_t> remaining;
    for (const weld_member& member : group.members) {
        if (slots[member.mesh].hidden != 0) continue;
        if (slots[member.mesh].generation != list.stamps[member.mesh].generation) return true;
        remaining.insert(member.mesh);
    }
    return remaining.size() < 2;
}

/// WELD-16, WELD-17, WELD-43 and WELD-46, for one stream.
std::vector<welded_value> welded_values(const parsed_list& list, const std::vector<weld_slot>& slots,
                                        const std::vector<glm::vec3>& stream, bool normals,
                                        double least = least_square) {
    const auto place_of = [&](const weld_member& one) {
        return std::size_t{slots[one.mesh].first_vertex} + one.vertex;
    };
    const auto value_of = [&](const weld_member& one) { return glm::dvec3(stream[place_of(one)]); };
    std::vector<welded_value> out;
    for (const loose_group& group : list.groups) {
        if (stream.empty() || !concerns(group, normals) || is_skipped(group, list, slots)) continue;
        std::vector<std::size_t> vertices;
        std::set<std::uint32_t> led;
        glm::dvec3 sum(0.0), magnitude(0.0);
        for (std::size_t n = 0; n < group.members.size(); ++n) {
            const weld_member& member = group.members[n];
            if (slots[member.mesh].hidden != 0) continue;
            double weight = 0;
            if (is_a_pin(group) && n < 3) {
                const auto [second, third] = group.extras[0];
                weight = std::array{65536 - second - third, second, third}[n] / 65536.0;
            } else {
                vertices.push_back(place_of(member));
                weight = !is_a_pin(group) && led.insert(member.mesh).second ? 1 : 0;
            }
            if (weight == 0) continue;
            sum += weight * value_of(member);
            magnitude += weight * glm::abs(value_of(member));
        }
        if (normals) {
            const double length = glm::length(sum);
            if (length * length >= least)
                out.push_back({vertices, sum / length,
                               glm::dvec3(float_unit * (16 + 32 * glm::length(magnitude) / length))});
            continue;
        }
        const double count = is_a_pin(group) ? 1 : static_cast<double>(led.size());
        out.push_back({vertices, sum / count, 24 * float_unit * magnitude / count});
        for (const auto [place, share, vertex] : carried_by(group)) {
            const weld_member leader = group.members[place], own{leader.mesh, vertex};
            if (slots[leader.mesh].hidden != 0) continue;
            out.push_back({{place_of(own)},
                           value_of(own) + (sum / count - value_of(leader)) * share,
                           32 * float_unit *
                               (magnitude / count + glm::abs(value_of(leader)) + glm::abs(value_of(own)))});
        }
    }
    return out;
}

/// WELD-44.
std::vector<welded_value> straightened(const std::vector<welded_value>& normals,
                                       const std::vector<glm::vec4>& tangents, double least = least_square) {
    std::vector<welded_value> out;
    for (const welded_value& normal : normals) {
        for (const std::size_t v : normal.vertices) {
            if (tangents.empty()) continue;
            const glm::dvec3 t(tangents[v]), f = t - normal.value * glm::dot(normal.value, t);
            const double growth = glm::length(t) / glm::length(f);
            if (glm::dot(f, f) >= least)
                out.push_back({{v},
                               glm::normalize(f),
                               16 * float_unit + (64 * float_unit + 8.0 * normal.tolerance) * growth});
        }
    }
    return out;
}

struct welded_stream {
    std::string name, requirement;
    std::size_t width;
    std::vector<welded_value> values;
};

std::vector<welded_stream> welded_streams(const parsed_list& list, const weld_frame& frame) {
    const std::vector<welded_value> normals = welded_values(list, frame.slots, frame.normals, true);
    return {{"positions", "WELD-16", 3, welded_values(list, frame.slots, frame.positions, false)},
            {"normals", "WELD-17", 3, normals},
            {"previous_positions", "WELD-16", 3,
             welded_values(list, frame.slots, frame.previous_positions, false)},
            {"tangents", "WELD-44", 4, straightened(normals, frame.tangents)}};
}

/// WELD-19.
errc slot_fault(const parsed_list& list, const weld_frame& frame) {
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
    return errc::ok;
}

}  // namespace

expectation apply(const buffers& inputs) {
    const weld_frame frame = requested_frame(inputs);
    const parsed_list list = parse(frame.list);
    if (list.error != errc::ok) return list.error;
    if (const errc fault = slot_fault(list, frame); fault != errc::ok) return fault;

    expectation out;
    for (const welded_stream& stream : welded_streams(list, frame)) {
        std::vector<bounded_value> values;
        for (const float x : inputs.get<float>(stream.name)) values.push_back({x, 0});
        for (const welded_value& w : stream.values) {
            for (const std::size_t v : w.vertices) {
                for (int k = 0; k < 3; ++k)
                    values[stream.width * v + static_cast<std::size_t>(k)] = {w.value[k], w.tolerance[k]};
            }
        }
        out.bounded(stream.name, values);
    }
    return out;
}

bool is_left_to_rounding(const weld_frame& frame) {
    const parsed_list list = parse(frame.list);
    if (list.error != errc::ok || slot_fault(list, frame) != errc::ok) return false;
    const auto written = [&](double least) {
        const std::vector<welded_value> normals =
            welded_values(list, frame.slots, frame.normals, true, least);
        return normals.size() + straightened(normals, frame.tangents, least).size();
    };
    return written(0.99 * least_square) != written(1.01 * least_square);
}

std::string apply_invariant(const buffers& inputs, const buffers& outputs) {
    const weld_frame frame = requested_frame(inputs);
    for (const welded_stream& stream : welded_streams(parse(frame.list), frame)) {
        const auto got = outputs.get<std::uint32_t>(stream.name);
        auto wanted = inputs.get<std::uint32_t>(stream.name);
        for (const welded_value& w : stream.values) {
            for (const std::size_t v : w.vertices) {
                for (std::size_t k = 0; k < 3; ++k)
                    wanted[stream.width * v + k] = got[stream.width * w.vertices[0] + k];
            }
        }
        const auto wrong = static_cast<std::size_t>(std::ranges::mismatch(got, wanted).in1 - got.begin());
        if (wrong != got.size()) {
            return stream.requirement + ": " + stream.name + "[" + std::to_string(wrong / stream.width) +
                   "] has neither its group's bits nor, outside a group, its own";
        }
    }
    return {};
}

}  // namespace rigcoat::conformance::weld_oracle
