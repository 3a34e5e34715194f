#include "judge/cases.hpp"

#include <algorithm>

#include "characters/mesh_streams.hpp"
#include "judge/goldens.hpp"
#include "judge/random_cases.hpp"
#include "judge/verdict.hpp"
#include "protocol/revisions.hpp"

namespace rigcoat::conformance {
namespace {

void check_profiles_exist(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (std::any_of(profiles().begin(), profiles().end(),
                        [&](const profile& p) { return p.name == name; }))
            continue;
        std::string message = "there is no profile \"" + name + "\"; there are:";
        for (const profile& group : profiles()) message += " " + group.name;
        throw std::runtime_error(message);
    }
}

void check_inputs(const suite_case& one) {
    const buffers& inputs = one.source.inputs;
    for (const field& input : one.op->inputs) {
        if (!inputs.has(input.name) || inputs.raw(input.name).size() % element_size(input) != 0) {
            throw std::runtime_error(one.id + " lacks the input " + input.name + ", or it is not whole " +
                                     input.layout);
        }
    }
    if (static_cast<std::size_t>(std::distance(inputs.begin(), inputs.end())) != one.op->inputs.size()) {
        throw std::runtime_error(one.id + " has an input that its operation lacks");
    }
}

/// False only if no id of this operation can match, which spares making its cases.
bool may_match(std::string_view glob, const operation& op) {
    const std::string_view fixed = glob.substr(0, glob.find_first_of("*?"));
    const std::string prefix = op.name + "/";
    return prefix.starts_with(fixed) || fixed.starts_with(prefix);
}

}  // namespace

const expectation& suite_case::expected() const {
    try {
        if (!known) known = op->oracle(source.inputs);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw std::runtime_error("the oracle cannot answer " + id + ": " + error.what());
    }
    return *known;
}

bool matches_glob(std::string_view glob, std::string_view text) {
    std::size_t g = 0, t = 0, after_star = std::string_view::npos, retry = 0;
    while (t < text.size()) {
        if (g < glob.size() && glob[g] == '*') {
            after_star = ++g;
            retry = t;
        } else if (g < glob.size() && (glob[g] == '?' || glob[g] == text[t])) {
            ++g;
            ++t;
        } else if (after_star != std::string_view::npos) {
            g = after_star;
            t = ++retry;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*', g) == std::string_view::npos;
}

suite_case make_case(const operation& op, test_case source) {
    suite_case made{op.name + "/" + source.name, std::string(profile_of(op.name)), &op, std::move(source)};
    check_inputs(made);
    return made;
}

std::vector<const operation*> operations_of(const std::vector<std::string>& profile_names) {
    check_profiles_exist(profile_names);
    std::vector<const operation*> all;
    for (const profile& group : profiles()) {
        if (!profile_names.empty() && std::ranges::count(profile_names, group.name) == 0) continue;
        for (const operation& op : group.operations) all.push_back(&op);
    }
    return all;
}

std::vector<suite_case> define_cases(const selection& which, const character* model) {
    const auto any_filter = [&](auto holds) {
        return which.filters.empty() || std::any_of(which.filters.begin(), which.filters.end(), holds);
    };
    const character in_records = model != nullptr ? with_records_only(*model) : character{};
    const auto cases_of = [&](const operation& op) {
        if (model == nullptr) return op.cases();
        const character& who = op.every_influence ? *model : in_records;
        const bool lost_its_skin = skinned_vertices(who) == 0 && skinned_vertices(*model) != 0;
        return op.model_cases && !lost_its_skin ? op.model_cases(who) : std::vector<test_case>{};
    };
    std::vector<suite_case> chosen;
    std::size_t matched = 0;
    for (const operation* op : operations_of(which.profiles)) {
        if (!any_filter([&](const std::string& glob) { return may_match(glob, *op); })) continue;
        const std::size_t first = chosen.size();
        std::vector<test_case> sources = cases_of(*op);
        for (test_case& source : sources) {
            const std::string id = op->name + "/" + source.name;
            if (!any_filter([&](const std::string& glob) { return matches_glob(glob, id); })) continue;
            if (matched++ % which.shards + 1 == which.shard)
                chosen.push_back(make_case(*op, std::move(source)));
        }
        for (std::size_t i = first; i < chosen.size(); ++i)
            chosen[i].with_all_others = model == nullptr && chosen.size() - first == sources.size();
        for (const std::string& id : which.filters) {
            if (auto named = find_random_case(*op, id)) chosen.emplace_back(std::move(*named)).id = id;
        }
    }
    return chosen;
}

std::vector<suite_case> load_cases(const selection& which, const std::filesystem::path& vectors) {
    std::vector<suite_case> chosen = define_cases(which);
    const operation* loaded = nullptr;
    std::map<std::string, golden> stored;
    for (suite_case& one : chosen) {
        if (one.source.generated) continue;
        if (loaded != one.op) stored = read_goldens(*(loaded = one.op), vectors);
        const auto found = stored.find(one.id);
        if (found == stored.end())
            throw std::runtime_error(one.id + " has no golden; `rigcoat goldens --write` makes it");
        one.source.inputs = std::move(found->second.inputs);
        one.known = std::move(found->second.expected);
        check_inputs(one);
    }
    return chosen;
}

}  // namespace rigcoat::conformance
