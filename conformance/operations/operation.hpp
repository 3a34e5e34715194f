#pragma once

#include <functional>
#include <string>
#include <vector>

#include "operations/expectation.hpp"
#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

struct character;
class choices;

/// One buffer of an operation. Every request holds every input, though some may be empty.
struct field {
    std::string name;
    /// One element's scalars, from u8 i8 u16 i16 u32 i32 f32, as in "f32x3" or "u8x4 u16x3".
    std::string layout;
};

struct test_case {
    /// Descriptive and never changed. The case's id is `operation/name`.
    std::string name;
    /// The requirements that the case is about, the most telling first.
    std::vector<std::string> requirements;
    buffers inputs;
    /// Outputs worked out on paper, any or all of them. The oracle must accept them.
    buffers by_hand{};
    /// A large case, made at run time instead of being stored. The manifest holds its digest.
    bool generated = false;
    /// A generated case that the crowd planner makes. It changes with the planner, so it has no digest.
    bool planned = false;
};

struct operation {
    /// `profile.verb`
    std::string name;
    std::vector<field> inputs;
    std::vector<field> outputs;
    /// What a port must answer. It never calls the code that it judges.
    std::function<expectation(const buffers& inputs)> oracle;
    std::function<std::vector<test_case>()> cases;
    /// Cases made from a user's character, for `conform --model`. Optional.
    std::function<std::vector<test_case>(const character&)> model_cases{};
    /// A rule between elements that their own bounds cannot state. Runs once every bound holds, and returns
    /// what is broken, starting with the requirement's id, or nothing. Optional.
    std::function<std::string(const buffers& inputs, const buffers& outputs)> invariant{};
    /// No shader does this job, so a shader port is not asked. Nor is it asked any case that expects an
    /// error.
    bool host_only = false;
    /// A port may answer `unsupported`, which is then a skip instead of a failure.
    bool optional = false;
    /// Its model cases take every mesh and influence. The others get what records can hold.
    bool every_influence = false;
    /// Makes a request for `conform --random`. Whatever the choices are, PORT-3 must allow it, since the
    /// judge shrinks a failure by changing them.
    std::function<buffers(choices&)> random{};
    /// The requirements that give its errors, and the bounds of its outputs that are not exact. `explain`
    /// prints them.
    std::vector<std::string> error_rules{}, bound_rules{};
};

struct profile {
    std::string name;
    std::vector<operation> operations;
};

/// Every profile, in the order of the specification.
const std::vector<profile>& profiles();

/// Null if there is no such operation.
const operation* find_operation(const std::string& name);

}  // namespace rigcoat::conformance
