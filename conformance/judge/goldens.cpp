#include "judge/goldens.hpp"

#include <algorithm>
#include <set>

#include "judge/output_kinds.hpp"
#include "judge/verdict.hpp"
#include "protocol/protocol.hpp"
#include "protocol/revisions.hpp"
#include "system/files.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance {
namespace {

std::filesystem::path golden_file(const operation& op, const std::filesystem::path& vectors) {
    return vectors / profile_of(op.name) / (op.name + ".json");
}

/// 64-bit FNV-1a of a case's inputs and what it allows. It guards against accidents, not against malice.
std::string digest(const buffers& inputs, const expectation& expected) {
    std::uint64_t hash = 0xCBF29CE484222325U;
    const auto add = [&](const auto& data) {
        for (const auto byte : data) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3U;
        hash = (hash ^ data.size()) * 0x100000001B3U;
    };
    for (const auto& [name, data] : inputs) add(name), add(data);
    add(expected.error);
    for (const auto& [name, band] : expected.outputs) add(name), add(band.low), add(band.high);
    return to_hex(buffer_value(hash).data);
}

void check_oracle(const suite_case& one) {
    const expectation& expected = one.expected();
    if (one.source.requirements.empty()) throw std::runtime_error(one.id + " cites no requirement");
    if (expected.outputs.size() != (expected.error.empty() ? one.op->outputs.size() : 0)) {
        throw std::runtime_error("the oracle's outputs for " + one.id + " are not its operation's");
    }
    for (const auto& entry : one.source.by_hand) {
        if (!expected.outputs.contains(entry.first))
            throw std::runtime_error("the oracle gives " + one.id + " no " + entry.first);
    }
    for (const field& output : one.op->outputs) {
        if (!one.source.by_hand.has(output.name)) continue;
        const std::string fault =
            find_fault(output, expected.outputs.at(output.name), one.source.by_hand.raw(output.name));
        if (!fault.empty())
            throw std::runtime_error("the oracle rejects the result worked by hand for " + one.id + ": " +
                                     fault);
    }
}

void check_replaceable(const std::vector<std::string>& profile_names, const std::filesystem::path& vectors) {
    for (const profile& group : profiles()) {
        if (!profile_names.empty() && std::ranges::count(profile_names, group.name) == 0) continue;
        check_output(vectors / group.name / "manifest.txt", manifest_kind(group.name));
        for (const operation& op : group.operations)
            check_output(golden_file(op, vectors), goldens_kind(op.name));
    }
}

}  // namespace

std::map<std::string, golden> read_goldens(const operation& op, const std::filesystem::path& vectors) {
    const auto file = golden_file(op, vectors);
    const std::string text = read_text_file(file, std::size_t{64} << 20);
    try {
        return parse_goldens(op, text);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot use the goldens in " + file.string() + ": " + error.what());
    }
}

std::vector<std::filesystem::path> regenerate_goldens(const std::vector<std::string>& profile_names,
                                                      const std::filesystem::path& vectors, bool write) {
    if (write) check_replaceable(profile_names, vectors);
    std::map<const operation*, std::map<std::string, golden>> stored;
    std::map<std::filesystem::path, std::string> files;
    std::set<std::string> ids;
    for (const suite_case& one : define_cases({.profiles = profile_names})) {
        check_oracle(one);
        if (!ids.insert(one.id).second) throw std::runtime_error("two cases have the id " + one.id);
        const std::string hash =
            one.source.planned ? std::string(16, '0') : digest(one.source.inputs, one.expected());
        files[vectors / one.profile / "manifest.txt"] +=
            one.id + " " + hash + (one.source.generated ? " generated\n" : "\n");
        if (one.source.generated) continue;
        stored[one.op][one.id] = {one.source.requirements, one.source.inputs, one.expected()};
    }
    for (const auto& [op, cases] : stored) files[golden_file(*op, vectors)] = format_goldens(*op, cases);

    std::vector<std::filesystem::path> differing;
    for (const auto& [file, text] : files) {
        if (std::filesystem::exists(file) && read_file(file) == text) continue;
        differing.push_back(file);
        if (write) write_file(file, text);
    }
    return differing;
}

}  // namespace rigcoat::conformance
