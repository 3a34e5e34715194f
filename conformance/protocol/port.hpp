#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include <rigcoat/core/status.hpp>

#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

/// A port's answer to one request.
struct reply {
    enum class kind : std::uint8_t { ok, error, unsupported };

    kind outcome = kind::unsupported;
    std::string error;
    buffers outputs;

    reply() = default;
    reply(buffers results) : outcome(kind::ok), outputs(std::move(results)) {}
    reply(status failure) : outcome(kind::error), error(name_of(failure.code)) {}
};

/// What a port does for each operation that it knows, by the operation's name.
using handlers = std::map<std::string, std::function<reply(const buffers& inputs)>>;

}  // namespace rigcoat::conformance
