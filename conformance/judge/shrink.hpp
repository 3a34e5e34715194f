#pragma once

#include <functional>

#include "judge/cases.hpp"
#include "operations/choices.hpp"

namespace rigcoat::conformance {

/// Looks for a simpler case than `failing` gives, by cutting and lowering its choices. It calls `still_fails`
/// with each candidate, and goes on from those for which that is true, so the last of them is the simplest.
/// It stops when nothing simpler fails, or when `may_go_on` is false.
void shrink(const operation& op, choices failing, const std::function<bool(const suite_case&)>& still_fails,
            const std::function<bool()>& may_go_on);

}  // namespace rigcoat::conformance
