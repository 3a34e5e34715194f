#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "judge/cases.hpp"
#include "protocol/port.hpp"

namespace rigcoat::conformance {

/// A fault that is no wrong result: there is no reply, or one that breaks the protocol. Spec: PORT-5.
struct slip : std::runtime_error {
    enum class kind : std::uint8_t {
        reply,      ///< the port can be asked the next case as it is
        missing,    ///< it does not have the operation
        restart,    ///< it had to be killed
        timed_out,  ///< likewise, after a wait
        held_back,  ///< likewise, and it had a reply that it did not send
    };
    kind how;
    std::string requirement;
    /// Equal for slips that are likely to be one mistake.
    std::string cause;

    slip(kind sort, std::string broken, std::string key, const std::string& message)
        : std::runtime_error(message), how(sort), requirement(std::move(broken)), cause(std::move(key)) {}
};

/// `detail` says how the judge knows, as in "it answered unsupported".
slip missing_operation(const std::string& detail);
/// For what a child threw.
slip failed_process(const std::runtime_error& error);
/// For a line that came instead of the reply with this id.
slip stray_line(std::string_view line, const std::string& id);

/// Throws the slip that explains a reply which is not allowed, if one does.
void check_for_slips(const suite_case& question, const reply& answer);

}  // namespace rigcoat::conformance
