#pragma once

#include <string>

#include "system/outputs.hpp"

// How the judge knows the files that it wrote earlier, in this release or an older one.
namespace rigcoat::conformance {

output_kind requests_kind();
output_kind json_report_kind();
output_kind junit_report_kind();

/// These two go by a file's start, so that `goldens --write` can mend one that is damaged further on.
output_kind goldens_kind(const std::string& operation_name);
output_kind manifest_kind(const std::string& profile_name);

}  // namespace rigcoat::conformance
