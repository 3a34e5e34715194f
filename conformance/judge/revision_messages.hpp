#pragma once

#include <set>
#include <string>
#include <vector>

#include "judge/results.hpp"
#include "protocol/protocol.hpp"

// What the judge says about operations that have changed since a port was written. Spec: PORT-10.
namespace rigcoat::conformance {

/// The one failure of a port that is behind in these profiles. It names the operations that changed.
case_result outdated_port_failure(const greeting& hello, const std::set<std::string>& outdated_profiles);

/// For answers that do not say which revision they follow: a note that names the failing operations which
/// have ever changed, or nothing. `source` is a plural, such as "these shaders".
std::string revision_note(const std::vector<case_result>& results, const std::string& source);

}  // namespace rigcoat::conformance
