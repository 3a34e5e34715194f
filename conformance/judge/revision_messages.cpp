#include "judge/revision_messages.hpp"

#include "judge/claims.hpp"
#include "protocol/revisions.hpp"

namespace rigcoat::conformance {

case_result outdated_port_failure(const greeting& hello, const std::set<std::string>& outdated_profiles) {
    std::string message =
        "the port is written for an earlier revision, so these changed operations were skipped\n";
    greeting updated = hello;
    for (const profile& group : profiles()) {
        if (!outdated_profiles.contains(group.name)) continue;
        const unsigned had = hello.revision(group.name);
        updated.revisions[group.name] = latest_revision(group.name);
        message += group.name + ", from revision " + std::to_string(had) + " to " +
                   std::to_string(latest_revision(group.name)) + ":";
        for (const operation& op : group.operations) {
            if (claim_on(hello, op) == claim::outdated && !(hello.shaders_only && op.host_only))
                message += " " + op.name;
        }
        message += "\n";
    }
    message += "bring them up to date with the specification, then greet with " + format_revisions(updated) +
               "\nor claim only the others, with operations=";
    return {"port.greeting/revisions", "port", {"PORT-9"}, outcome::failed, message};
}

std::string revision_note(const std::vector<case_result>& results, const std::string& source) {
    std::set<std::string> failing;
    for (const case_result& result : results) {
        const bool is_slip = !result.requirements.empty() && result.requirements[0].starts_with("PORT-");
        if (result.verdict == outcome::failed && !is_slip)
            failing.insert(result.id.substr(0, result.id.find('/')));
    }
    std::string changed;
    for (const std::string& name : failing) {
        if (const unsigned revision = latest_revision(name); revision > first_revision(name))
            changed += "    " + name + " changed in revision " + std::to_string(revision) + "\n";
    }
    if (changed.empty()) return "";
    return "If " + source + " are for an earlier revision (PORT-9), that may be why they fail:\n" + changed;
}

}  // namespace rigcoat::conformance
