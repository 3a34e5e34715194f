#include "judge/slips.hpp"

#include <algorithm>
#include <utility>

#include "judge/child.hpp"
#include "judge/verdict.hpp"
#include "protocol/protocol.hpp"

namespace rigcoat::conformance {
namespace {

slip reply_slip(std::string cause, const std::string& message) {
    return {slip::kind::reply, "PORT-3", std::move(cause), message};
}

void check_error_code(const std::string& code) {
    if (first_word(code) == failure_code) return;
    std::string codes;
    for (int number = 1; number <= static_cast<int>(errc::cancelled); ++number) {
        const std::string known = name_of(static_cast<errc>(number));
        if (code == known) return;
        codes += " " + known;
    }
    throw reply_slip("code", excerpt(code) + " is no error code of CONV-7; there are:" + codes);
}

void check_output_names(const operation& op, const expectation& expected, const buffers& outputs) {
    std::string names, lacking, unknown;
    for (const field& output : op.outputs) {
        names += " " + output.name;
        if (lacking.empty() && !outputs.has(output.name)) lacking = output.name;
    }
    for (const auto& entry : outputs) {
        if (unknown.empty() && std::ranges::count(op.outputs, entry.first, &field::name) == 0)
            unknown = entry.first;
    }
    const std::string right = "\nthe outputs of " + op.name + " are:" + names;
    if (!unknown.empty()) {
        const std::string message = "the operation has no output " + excerpt(unknown);
        if (lacking.empty()) throw reply_slip("extra output", message + right);
        throw reply_slip("misspelt " + unknown, message + ", and the reply lacks " + lacking + right);
    }
    if (lacking.empty()) return;
    const std::string message = "the reply lacks the output " + lacking;
    if (expected.error.empty() && expected.outputs.at(lacking).low.empty())
        throw reply_slip("empty output", message + "; an empty one is still written, as " + lacking + "=");
    throw reply_slip("lacks " + lacking, message + right);
}

/// Whether a reply would be allowed if `mend` went over each of its outputs.
template <class Mend>
bool passes_after(const suite_case& question, const buffers& outputs, Mend mend) {
    buffers mended;
    for (const field& output : question.op->outputs)
        mended.set(output.name, mend(output, outputs.raw(output.name)));
    return find_fault(*question.op, question.source.inputs, question.expected(), mended).empty();
}

bool holds_only_floats(const field& of) {
    return of.layout.starts_with("f32") && of.layout.find(' ') == std::string::npos;
}

bytes narrowed(const field& of, const bytes& data) {
    if (!holds_only_floats(of) || data.size() % 8 != 0) return data;
    std::vector<float> floats;
    for (const double value : from_bytes<double>(data)) floats.push_back(static_cast<float>(value));
    return to_bytes(floats);
}

bytes reversed(const field& of, bytes data) {
    if (data.size() % element_size(of) != 0) return data;
    const std::vector<std::size_t> sizes = scalar_sizes(of);
    for (auto at = data.begin(); at != data.end();) {
        for (const std::size_t size : sizes) {
            const auto start = std::exchange(at, at + static_cast<std::ptrdiff_t>(size));
            std::reverse(start, at);
        }
    }
    return data;
}

}  // namespace

slip missing_operation(const std::string& detail) {
    return {slip::kind::missing, "PORT-4", "missing", detail};
}

slip failed_process(const std::runtime_error& error) {
    const std::string message = "the port failed: " + std::string(error.what());
    const auto* failure = dynamic_cast<const child_failure*>(&error);
    switch (failure != nullptr ? failure->how : child_failure::kind::ended) {
        case child_failure::kind::flooded:
            return {slip::kind::restart, "PORT-5", "flood", message};
        case child_failure::kind::spoke_early:
            return {slip::kind::restart, "PORT-1", "stray", message};
        case child_failure::kind::timed_out:
            return {slip::kind::timed_out, "PORT-5", "time-out", message};
        case child_failure::kind::held_back:
            return {slip::kind::held_back, "PORT-1", "flush", message};
        case child_failure::kind::ended:
            break;
    }
    return {slip::kind::restart, "PORT-5", message, message};
}

slip stray_line(std::string_view line, const std::string& id) {
    const std::string message =
        "the port failed: it wrote " + excerpt(line) + " instead of a reply with this id\n";
    if (line.starts_with("\xEF\xBB\xBF"))
        return {slip::kind::restart, "PORT-1", "mark", message + "leave out the byte-order mark"};
    const auto is_verb = [](std::string_view word) {
        return word == "ok" || word == "error" || word == "unsupported";
    };
    const std::string_view first = first_word(line);
    const std::string_view second = first_word(line.substr(line.find(first) + first.size()));
    if ((is_verb(first) || is_verb(second)) && !first.ends_with(id))
        return {slip::kind::restart, "PORT-3", "id",
                message + "a reply starts with the first word of its request"};
    return {slip::kind::restart, "PORT-1", "stray",
            message + "only replies go to standard output; logs go to standard error"};
}

void check_for_slips(const suite_case& question, const reply& answer) {
    if (answer.outcome == reply::kind::unsupported)
        throw missing_operation(answer.error.empty() ? "it answered unsupported"
                                                     : printable(answer.error, 400));
    if (answer.outcome == reply::kind::error) return check_error_code(answer.error);
    if (!question.expected().error.empty()) return;
    check_output_names(*question.op, question.expected(), answer.outputs);
    if (passes_after(question, answer.outputs, narrowed))
        throw reply_slip("doubles", "the reply is right, but its floats have 8 bytes; send each as an f32");
    if (passes_after(question, answer.outputs, reversed))
        throw reply_slip("byte order",
                         "the reply is right, but big-endian; send each scalar's lowest byte first");
    for (const field& output : question.op->outputs) {
        const std::size_t size = answer.outputs.raw(output.name).size(), element = element_size(output);
        if (size % element == 0) continue;
        throw reply_slip("size " + output.name,
                         "output " + output.name + " has " + std::to_string(size) + " bytes, not " +
                             std::to_string(question.expected().outputs.at(output.name).low.size()) +
                             "; each " + output.layout + " takes " + std::to_string(element));
    }
}

}  // namespace rigcoat::conformance
