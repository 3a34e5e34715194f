#include "operations/weights/runs_oracle.hpp"

#include <algorithm>
#include <set>

namespace rigcoat::conformance::weights_oracle {
namespace {

words joints_of(const slots& vertex) {
    words joints;
    for (const slot& each : vertex) joints.push_back(each.joint);
    return joints;
}

slots weighted_only(slots vertex) {
    std::erase_if(vertex, [](const slot& each) { return each.q == 0; });
    return vertex;
}

/// Each run's looseness and vertices, as WEIGHTS-25 groups them.
using grouping = std::vector<std::pair<bool, words>>;

grouping group_by_set(const std::vector<slots>& vertices) {
    std::map<words, words> members;
    for (std::uint32_t v = 0; v < vertices.size(); ++v) members[joints_of(vertices[v])].push_back(v);
    std::map<std::tuple<bool, std::size_t, std::uint32_t>, std::set<std::uint32_t>> sorted;
    for (const auto& [joints, some] : members) {
        const bool loose = some.size() < 6;
        sorted[{loose, joints.size(), loose ? 0 : some[0]}].insert(some.begin(), some.end());
    }
    grouping groups;
    for (const auto& [key, some] : sorted)
        groups.emplace_back(std::get<0>(key), words(some.begin(), some.end()));
    return groups;
}

grouping group_neighbours(const std::vector<slots>& vertices) {
    std::vector<words> stretches;
    for (std::uint32_t v = 0; v < vertices.size(); ++v) {
        if (v == 0 || joints_of(vertices[v]) != joints_of(vertices[v - 1])) stretches.emplace_back();
        stretches.back().push_back(v);
    }
    grouping groups;
    for (const words& some : stretches) {
        const bool loose = some.size() < 6;
        if (groups.empty() || !loose || !groups.back().first) groups.emplace_back(loose, words{});
        groups.back().second.insert(groups.back().second.end(), some.begin(), some.end());
    }
    return groups;
}

/// Every vertex of some words, or their error under this limit.
worn_vertices read_mesh(const words& stored, std::size_t limit) {
    const auto runs = read_runs(stored);
    if (!runs) return {errc::invalid_data};
    worn_vertices mesh;
    for (const plain_run& run : *runs) {
        for (const slots& vertex : run.vertices) {
            if (std::ranges::max(joints_of(vertex)) >= limit) return {errc::joint_out_of_range};
            mesh.by_output.push_back({weighted_only(vertex), mesh.by_output.size()});
        }
    }
    return mesh;
}

std::size_t run_limit_of(const buffers& in) {
    const std::size_t mapped = in.get<std::uint16_t>("skeleton").size();
    return std::min<std::size_t>(in.one<std::uint32_t>("palette_size"), mapped == 0 ? 65536 : mapped);
}

unpacked as_masses(const slots& vertex) {
    unpacked out;
    for (const slot& each : vertex) out.list.push_back({each.joint, each.q});
    return out;
}

/// WEIGHTS-24.
expectation expect_runs(const std::vector<unpacked>& vertices, const buffers& in) {
    const std::size_t limit = run_limit_of(in);
    if (limit == 0) return errc::invalid_option;
    const auto map = in.get<std::uint16_t>("skeleton");
    std::vector<slots> shares;
    words repairs(5);
    for (const unpacked& vertex : vertices) {
        if (std::ranges::any_of(vertex.list, [&](const mass& m) { return m.amount > 0 && m.joint >= limit; }))
            return errc::joint_out_of_range;
        const encoded one = encode(vertex, map, 16);
        shares.push_back(one.by_key);
        repairs[0] += vertex.invalid || one.duplicate || one.unweighted ? 1 : 0;
        repairs[1] += vertex.invalid ? 1 : 0;
        repairs[2] += one.duplicate ? 1 : 0;
        repairs[4] += one.unweighted ? 1 : 0;
    }
    const ordered_mesh mesh = order_into_runs(shares, in.one<std::uint32_t>("keep_order") != 0);
    return expectation().exact("runs", mesh.stored).exact("remap", mesh.remap).exact("repairs", repairs);
}

/// A vertex's weighted slots, and in a loose run as many more as it takes to have `count`.
slots padded(slots vertex, std::size_t count) {
    vertex.resize(count, {vertex.back().joint, 0});
    return vertex;
}

}  // namespace

words write_runs(const std::vector<plain_run>& runs) {
    std::vector<std::uint16_t> values;
    words stored{static_cast<std::uint32_t>(runs.size())};
    const auto add_entry = [&](std::size_t first_vertex, std::size_t shape) {
        stored.push_back(static_cast<std::uint32_t>(first_vertex));
        stored.push_back(static_cast<std::uint32_t>(32 * (4 * runs.size() + 6 + values.size()) + shape));
    };
    std::size_t done = 0;
    for (const auto& [loose, vertices] : runs) {
        const std::size_t n = vertices.at(0).size();
        add_entry(done, (loose ? 16 : 0) + n - 1);
        done += vertices.size();
        for (std::size_t k = 0; k < n; ++k) {
            for (std::size_t i = 0; i < (loose ? vertices.size() : 1); ++i)
                values.push_back(static_cast<std::uint16_t>(vertices[i].at(k).joint));
        }
        for (std::size_t k = 0; k + 1 < n; ++k) {
            for (const slots& vertex : vertices) values.push_back(static_cast<std::uint16_t>(vertex.at(k).q));
        }
    }
    add_entry(done, 0);
    values.resize(values.size() + values.size() % 2);
    for (const std::uint32_t word : from_bytes<std::uint32_t>(to_bytes(values))) stored.push_back(word);
    return stored;
}

std::optional<std::size_t> count_vertices(const words& stored) {
    if (stored.empty()) return 0;
    const std::uint64_t runs = stored[0];
    if (stored.size() < 2 * runs + 3) return std::nullopt;
    const std::size_t count = stored[2 * stored[0] + 1];
    if (stored[1] != 0 || count < runs || count >= 1U << 27) return std::nullopt;
    return count;
}

std::optional<std::vector<plain_run>> read_runs(const words& stored) {
    if (!count_vertices(stored)) return std::nullopt;
    const std::size_t run_count = stored.empty() ? 0 : stored[0];
    for (std::size_t r = 0; r < run_count; ++r) {
        if (stored[2 * r + 3] <= stored[2 * r + 1]) return std::nullopt;
    }
    const auto values = from_bytes<std::uint16_t>(to_bytes(stored));
    std::vector<plain_run> runs;
    for (std::size_t r = 0; r < run_count; ++r) {
        const std::size_t c = stored[2 * r + 3] - stored[2 * r + 1], shape = stored[2 * r + 2];
        const std::size_t start = shape / 32, n = shape % 16 + 1;
        plain_run run{shape / 16 % 2 == 1, {}};
        const std::size_t weights = start + n * (run.loose ? c : 1);
        if (weights + (n - 1) * c > values.size()) return std::nullopt;
        for (std::size_t i = 0; i < c; ++i) {
            slots& vertex = run.vertices.emplace_back();
            for (std::uint32_t k = 0, left = 65535; k < n; left -= vertex[k++].q) {
                vertex.push_back(
                    {values[start + (run.loose ? k * c + i : k)],
                     k + 1 == n ? left : std::min<std::uint32_t>(values[weights + k * c + i], left)});
            }
        }
        runs.push_back(std::move(run));
    }
    return runs;
}

ordered_mesh order_into_runs(const std::vector<slots>& vertices, bool keep_order) {
    std::vector<plain_run> runs;
    words remap(vertices.size());
    std::uint32_t placed = 0;
    for (const auto& [loose, some] : keep_order ? group_neighbours(vertices) : group_by_set(vertices)) {
        std::size_t n = 0;
        for (const std::uint32_t v : some) n = std::max(n, vertices[v].size());
        runs.push_back({loose, {}});
        for (const std::uint32_t v : some) {
            runs.back().vertices.push_back(padded(vertices[v], n));
            remap[v] = placed++;
        }
    }
    return {write_runs(runs), remap};
}

worn_vertices read_worn(const buffers& in, std::size_t joints,
                        const std::function<bool(std::size_t)>& sizes_fit) {
    std::map<std::size_t, worn_vertex> outputs;
    const auto wear = [&](std::size_t output, worn_vertex vertex, std::uint32_t first_joint) {
        for (slot& each : vertex.influences) each.joint += first_joint;
        outputs[output] = std::move(vertex);
    };
    if (in.has("runs")) {
        const auto stored = in.get<std::uint32_t>("runs");
        const auto meshes = in.get<std::array<std::uint32_t, 5>>("meshes");
        if (meshes.empty()) {
            const auto count = count_vertices(stored);
            if (!count) return {errc::invalid_data};
            return sizes_fit(*count) ? read_mesh(stored, joints) : worn_vertices{errc::size_mismatch};
        }
        for (const auto& [first_word, word_count, first_input, first_output, first_joint] : meshes) {
            const auto own = stored.begin() + first_word;
            for (const worn_vertex& v : read_mesh({own, own + word_count}, 65536).by_output)
                wear(first_output + v.input, {v.influences, first_input + v.input}, first_joint);
        }
    } else {
        const auto all = in.get<packed_weights>("weights");
        if (!sizes_fit(all.size())) return {errc::size_mismatch};
        using batch = std::array<std::uint32_t, 4>;
        const batch whole{0, 0, static_cast<std::uint32_t>(all.size()), 0};
        for (const auto& [first_input, first_output, count, first_joint] :
             in.has("batches") ? in.get<batch>("batches") : std::vector{whole}) {
            for (std::size_t i = 0; i < count; ++i) {
                if (!fits(all.at(first_input + i), joints - first_joint)) return {errc::joint_out_of_range};
                wear(first_output + i, {weighted_slots(all[first_input + i]), first_input + i}, first_joint);
            }
        }
    }
    worn_vertices worn;
    for (auto& entry : outputs) worn.by_output.push_back(std::move(entry.second));
    return worn;
}

double rounding_unit(const slots& influences) {
    return float_unit * std::max(1.0, static_cast<double>(influences.size()) / 4);
}

expectation expect_encode_runs(const buffers& in) {
    const auto joints = in.get<std::uint16_t>("joints");
    const auto values = in.get<float>("values");
    const std::size_t each = in.one<std::uint32_t>("per_vertex");
    if (each < 1 || each > 16) return errc::invalid_option;
    if (joints.size() != values.size()) return errc::size_mismatch;
    std::vector<unpacked> vertices;
    for (std::size_t at = 0; at < joints.size(); at += each)
        vertices.push_back(from_floats({&joints[at], &joints[at] + each}, {&values[at], &values[at] + each}));
    return expect_runs(vertices, in);
}

expectation expect_records_to_runs(const buffers& in) {
    std::vector<unpacked> vertices;
    for (const packed_weights& record : in.get<packed_weights>("weights"))
        vertices.push_back(as_masses(weighted_slots(record)));
    return expect_runs(vertices, in);
}

expectation expect_decode_runs(const buffers& in) {
    const worn_vertices mesh = read_mesh(in.get<std::uint32_t>("runs"), 65536);
    if (mesh.error != errc::ok) return mesh.error;
    words counts, heaviest;
    slots all;
    for (const worn_vertex& vertex : mesh.by_output) {
        counts.push_back(static_cast<std::uint32_t>(vertex.influences.size()));
        heaviest.push_back(std::ranges::max_element(vertex.influences, {}, &slot::q)->joint);
        all.insert(all.end(), vertex.influences.begin(), vertex.influences.end());
    }
    return expectation().exact("counts", counts).exact("influences", all).exact("heaviest", heaviest);
}

expectation expect_runs_to_records(const buffers& in) {
    const auto map = in.get<std::uint16_t>("skeleton");
    const worn_vertices mesh =
        read_mesh(in.get<std::uint32_t>("runs"), std::min<std::size_t>(map.empty() ? 256 : map.size(), 256));
    if (mesh.error != errc::ok) return mesh.error;
    std::vector<packed_weights> out;
    for (const worn_vertex& vertex : mesh.by_output) {
        if (vertex.influences.size() > 4) return errc::out_of_range;
        out.push_back(encode(as_masses(vertex.influences), map).record);
    }
    return expectation().exact("weights", out);
}

expectation expect_valid_runs(const buffers& in) {
    const auto stored = in.get<std::uint32_t>("runs");
    const auto map = in.get<std::uint16_t>("skeleton");
    const worn_vertices mesh = read_mesh(stored, run_limit_of(in));
    if (mesh.error != errc::ok) return mesh.error;
    // Valid words are those that come back from encoding each vertex again, in the same runs.
    std::vector<plain_run> runs = read_runs(stored).value_or(std::vector<plain_run>{});
    for (plain_run& run : runs) {
        for (slots& vertex : run.vertices) {
            const slots again = encode(as_masses(vertex), map, 16).by_key;
            if (vertex != (run.loose ? padded(again, vertex.size()) : again)) return errc::invalid_data;
        }
    }
    if (!stored.empty() && write_runs(runs) != stored) return errc::invalid_data;
    return expectation().exact("vertex_count", static_cast<std::uint32_t>(mesh.by_output.size()));
}

}  // namespace rigcoat::conformance::weights_oracle
