#include "judge/claims.hpp"

#include <algorithm>

#include "protocol/revisions.hpp"

namespace rigcoat::conformance {
namespace {

const profile* find_profile(std::string_view name) {
    const auto found = std::ranges::find(profiles(), name, &profile::name);
    return found == profiles().end() ? nullptr : &*found;
}

/// The names that may have been meant: the operations of the name's profile, or else the profiles.
std::string names_beside(const std::string& name) {
    std::string names;
    if (const profile* group = find_profile(profile_of(name))) {
        for (const operation& op : group->operations) names += " " + op.name;
        return group->name + " has:" + names;
    }
    for (const profile& group : profiles()) names += " " + group.name;
    return "the profiles are:" + names;
}

}  // namespace

claim claim_on(const greeting& hello, const operation& op) {
    const std::string group(profile_of(op.name));
    const bool named = hello.operations && std::ranges::count(*hello.operations, op.name) != 0;
    if (hello.operations ? !named : std::ranges::count(hello.profiles, group) == 0) return claim::not_made;
    const unsigned followed = hello.revision(group), added = first_revision(op.name);
    if (!named && added > followed) return claim::added_later;
    return latest_revision(op.name) > std::max(followed, added) ? claim::outdated : claim::made;
}

void check_claims(const greeting& hello) {
    for (const std::string& name : hello.operations.value_or(std::vector<std::string>{})) {
        if (find_operation(name) == nullptr) {
            throw std::runtime_error("it claims the operation " + excerpt(name) + ", which does not exist; " +
                                     names_beside(name));
        }
    }
    for (const std::string& name : hello.profiles) {
        if (find_profile(name) == nullptr) {
            throw std::runtime_error(
                "it claims the profile " + excerpt(name) + ", which does not exist; " +
                (find_operation(name) != nullptr ? "an operation goes in operations=" : names_beside("")));
        }
        if (hello.revision(name) > latest_revision(name)) {
            throw std::runtime_error("it is written for revision " + std::to_string(hello.revision(name)) +
                                     " of " + name + ", and this judge knows " +
                                     std::to_string(latest_revision(name)) + "; use a later rigcoat");
        }
    }
}

}  // namespace rigcoat::conformance
