#include "judge/verdict.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "protocol/protocol.hpp"

namespace rigcoat::conformance {
namespace {

struct scalar_type {
    std::string_view name;
    std::size_t size;
    double (*read)(const std::uint8_t*);
};

template <class T>
constexpr scalar_type scalar_named(std::string_view name) {
    return {name, sizeof(T), [](const std::uint8_t* at) {
                T value;
                std::memcpy(&value, at, sizeof value);
                return static_cast<double>(value);
            }};
}

constexpr scalar_type scalar_types[] = {
    scalar_named<std::uint8_t>("u8"),  scalar_named<std::int8_t>("i8"),    scalar_named<std::uint16_t>("u16"),
    scalar_named<std::int16_t>("i16"), scalar_named<std::uint32_t>("u32"), scalar_named<std::int32_t>("i32"),
    scalar_named<float>("f32"),
};

/// A field's element: each scalar with its offset.
struct element_layout {
    std::vector<std::pair<scalar_type, std::size_t>> scalars;
    std::size_t size = 0;

    explicit element_layout(const field& of) {
        std::istringstream words(of.layout);
        for (std::string word; words >> word;) {
            const std::size_t times = word.find('x');
            const auto* type =
                std::find_if(std::begin(scalar_types), std::end(scalar_types),
                             [&](const scalar_type& t) { return t.name == word.substr(0, times); });
            if (type == std::end(scalar_types))
                throw std::logic_error("field " + of.name + " has no type " + word);
            for (int n = times == std::string::npos ? 1 : std::stoi(word.substr(times + 1)); n > 0; --n) {
                scalars.emplace_back(*type, size);
                size += type->size;
            }
        }
        if (size == 0) throw std::logic_error("field " + of.name + " has no layout");
    }

    [[nodiscard]] std::string show(const bytes& data, std::size_t element) const {
        std::ostringstream text;
        for (const auto& [type, offset] : scalars) {
            text << (offset == 0 ? "" : " ") << std::setprecision(type.name == "f32" ? 9 : 10)
                 << type.read(&data[element * size + offset]);
        }
        return scalars.size() > 1 ? "(" + text.str() + ")" : text.str();
    }

    [[nodiscard]] bool allows(const allowed& expected, const bytes& got, std::size_t element) const {
        const std::size_t first = element * size;
        if (expected.rule == acceptance::exact)
            return std::memcmp(&got[first], &expected.low[first], size) == 0;
        return std::all_of(scalars.begin(), scalars.end(), [&](const auto& scalar) {
            const auto at = [&](const bytes& data) {
                return scalar.first.read(&data[first + scalar.second]);
            };
            return at(got) >= at(expected.low) && at(got) <= at(expected.high);
        });
    }
};

struct wrong_output {
    std::string text;
    std::size_t element = no_index;
    std::size_t elements = 0;
};

wrong_output examine_output(const field& output, const allowed& expected, const bytes& got) {
    const element_layout layout(output);
    if (expected.low.size() % layout.size != 0)
        throw std::logic_error("output " + output.name + " does not fit its layout");
    wrong_output wrong{.text = "", .elements = expected.low.size() / layout.size};
    if (got.size() != expected.low.size()) {
        wrong.text = "output " + output.name + " has " + std::to_string(got.size()) + " bytes, not " +
                     std::to_string(expected.low.size()) + " (" + std::to_string(wrong.elements) + " of " +
                     output.layout + ")";
        return wrong;
    }
    if (expected.rule == acceptance::exact && got == expected.low) return wrong;
    std::size_t count = 0;
    for (std::size_t i = 0; i < wrong.elements; ++i) {
        if (!layout.allows(expected, got, i) && count++ == 0) wrong.element = i;
    }
    if (count == 0) return wrong;
    const std::string low = layout.show(expected.low, wrong.element);
    wrong.text =
        "output " + output.name + "[" + std::to_string(wrong.element) + "] is wrong (" +
        std::to_string(count) + " of " + std::to_string(wrong.elements) + " elements are)\ngot      " +
        layout.show(got, wrong.element) + "\nallowed  " +
        (expected.rule == acceptance::exact ? "exactly " + low
                                            : low + " to " + layout.show(expected.high, wrong.element));
    return wrong;
}

/// Inputs with a few elements for each of the output's are taken to run beside it; the others show their
/// start.
std::string describe_inputs(const operation& op, const buffers& inputs, const wrong_output& wrong) {
    constexpr std::size_t most_beside = 16;
    std::string text;
    for (const field& input : op.inputs) {
        const element_layout layout(input);
        const bytes& data = inputs.raw(input.name);
        const std::size_t count = data.size() / layout.size;
        if (count == 0) continue;
        text += "\ninput    " + input.name;
        if (wrong.element == no_index || wrong.elements < 2 || count % wrong.elements != 0 ||
            count / wrong.elements > most_beside) {
            text += " = " + describe(input, data, layout.scalars.size() > 4 ? 2 : 6);
            continue;
        }
        const std::size_t each = count / wrong.elements;
        text += "[" + std::to_string(wrong.element * each) + (each > 1 ? "...] =" : "] =");
        for (std::size_t i = 0; i < each; ++i) text += " " + layout.show(data, wrong.element * each + i);
    }
    return text;
}

}  // namespace

std::size_t element_size(const field& of) {
    return element_layout(of).size;
}

std::vector<std::size_t> scalar_sizes(const field& of) {
    const element_layout layout(of);
    std::vector<std::size_t> sizes;
    for (const auto& scalar : layout.scalars) sizes.push_back(scalar.first.size);
    return sizes;
}

std::string describe(const field& of, const bytes& data, std::size_t most_elements) {
    const element_layout layout(of);
    const std::size_t count = data.size() / layout.size;
    std::string text = count == 0 ? "nothing" : "";
    for (std::size_t i = 0; i < std::min(count, most_elements); ++i)
        text += (i == 0 ? "" : " ") + layout.show(data, i);
    return count > most_elements ? text + " ... (" + std::to_string(count) + " in all)" : text;
}

std::string find_fault(const field& output, const allowed& expected, const bytes& got) {
    return examine_output(output, expected, got).text;
}

std::string find_fault(const operation& op, const buffers& inputs, const expectation& expected,
                       const reply& answer) {
    if (answer.outcome == reply::kind::unsupported) return "the port answered unsupported";
    if (answer.outcome == reply::kind::error || !expected.error.empty()) {
        if (answer.error == expected.error) return "";
        return "the outcome is wrong\ngot      " +
               (answer.error.empty() ? "ok" : "error " + excerpt(answer.error)) + "\nallowed  " +
               (expected.error.empty() ? "ok" : "error " + excerpt(expected.error)) +
               describe_inputs(op, inputs, {});
    }
    for (const auto& entry : answer.outputs) {
        if (!expected.outputs.contains(entry.first))
            return "the operation has no output " + excerpt(entry.first);
    }
    for (const field& output : op.outputs) {
        if (!answer.outputs.has(output.name)) return "the reply lacks the output " + output.name;
        const wrong_output wrong =
            examine_output(output, expected.outputs.at(output.name), answer.outputs.raw(output.name));
        if (!wrong.text.empty()) return wrong.text + describe_inputs(op, inputs, wrong);
    }
    return op.invariant ? op.invariant(inputs, answer.outputs) : "";
}

}  // namespace rigcoat::conformance
