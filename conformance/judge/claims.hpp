#pragma once

#include "operations/operation.hpp"
#include "protocol/protocol.hpp"

// What a greeting claims. Spec: PORT-2, PORT-10.
namespace rigcoat::conformance {

enum class claim : std::uint8_t {
    made,
    not_made,
    added_later,  ///< to a claimed profile, after the port's revision
    outdated,     ///< it is claimed, but has changed since the port's revision
};

claim claim_on(const greeting& hello, const operation& op);

/// Throws if the greeting names a profile, an operation or a revision that does not exist.
void check_claims(const greeting& hello);

}  // namespace rigcoat::conformance
