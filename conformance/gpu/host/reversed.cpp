// Numbers a compute module's invocations backwards. A software device runs them in one fixed order, which
// hides every race that this order happens to win.
#include <algorithm>
#include <map>

#include "gpu/host/state.hpp"

namespace rigcoat::conformance::vulkan {
namespace {

// From the SPIR-V specification.
enum opcode : std::uint16_t {
    op_capability = 17,
    op_type_int = 21,
    op_type_vector = 23,
    op_constant = 43,
    op_constant_composite = 44,
    op_function = 54,
    op_function_call = 57,
    op_variable = 59,
    op_load = 61,
    op_copy_memory = 63,
    op_access_chain = 65,
    op_in_bounds_access_chain = 66,
    op_decorate = 71,
    op_copy_object = 83,
    op_add = 128,
    op_subtract = 130,
    op_modulo = 137,
    op_control_barrier = 224
};
constexpr std::uint32_t built_in = 11, local_id = 27, global_id = 28, local_index = 29, workgroup_storage = 4;
constexpr std::array<std::uint32_t, 3> subgroup_capabilities{61, 4423, 4431};

using module_words = std::vector<std::uint32_t>;
using instruction = std::span<const std::uint32_t>;

void emit(module_words& to, opcode code, const module_words& operands) {
    to.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | code);
    to.insert(to.end(), operands.begin(), operands.end());
}

class reverser {
public:
    reverser(std::uint32_t first_free_id, extent workgroup) : next_id(first_free_id), size_(workgroup) {}

    module_words declarations, functions;
    std::uint32_t next_id;
    bool cooperates = false, understood = true;

    void take(instruction in) {
        const auto code = static_cast<opcode>(in[0]);
        const auto operand = [&](std::size_t k) { return k < in.size() ? in[k] : 0; };
        if (code == op_load && periods_.contains(operand(3))) return reverse_load(in);
        module_words& out = code == op_function || !functions.empty() ? functions : declarations;
        out.insert(out.end(), in.begin(), in.end());

        cooperates |= code == op_control_barrier || (code == op_variable && operand(3) == workgroup_storage);
        if (code == op_capability && std::ranges::count(subgroup_capabilities, operand(1)) != 0)
            understood = false;
        if (code == op_type_int && operand(2) == 32 && operand(3) == 0) unsigned_ = operand(1);
        if (code == op_type_vector && operand(2) == unsigned_ && operand(3) == 3) triple_ = operand(1);
        if (code == op_constant) values_[operand(2)] = operand(3);
        if (code == op_decorate && operand(2) == built_in) {
            if (operand(3) == local_id || operand(3) == global_id)
                periods_[operand(1)] = {size_.x, size_.y, size_.z};
            if (operand(3) == local_index) periods_[operand(1)] = {size_.x * size_.y * size_.z};
        }
        if ((code == op_access_chain || code == op_in_bounds_access_chain) && periods_.contains(operand(3))) {
            const auto axis = values_.find(operand(4));
            understood &= axis != values_.end() && axis->second < periods_[operand(3)].size();
            if (understood) periods_[operand(2)] = {periods_[operand(3)][axis->second]};
        }
        if (code == op_function_call || code == op_copy_memory || code == op_copy_object)
            understood &= std::ranges::none_of(in.subspan(1), [&](auto id) { return periods_.contains(id); });
    }

private:
    /// With n invocations along an axis, x becomes x - r + (n - 1 - r), where r is x modulo n.
    void reverse_load(instruction in) {
        const std::uint32_t type = in[1];
        const module_words periods = periods_[in[3]];
        understood &= type == (periods.size() == 1 ? unsigned_ : triple_);
        const std::uint32_t n = constant(type, periods, 0), last = constant(type, periods, 1);
        const std::uint32_t x = next_id++, r = next_id++, start = next_id++, mirrored = next_id++;
        emit(functions, op_load, {type, x, in[3]});
        emit(functions, op_modulo, {type, r, x, n});
        emit(functions, op_subtract, {type, start, x, r});
        emit(functions, op_subtract, {type, mirrored, last, r});
        emit(functions, op_add, {type, in[2], start, mirrored});
    }

    std::uint32_t constant(std::uint32_t type, const module_words& values, std::uint32_t less) {
        module_words operands{type, next_id++};
        for (const std::uint32_t value : values) {
            emit(declarations, op_constant, {unsigned_, next_id, value - less});
            operands.push_back(next_id++);
        }
        if (values.size() == 1) return operands.back();
        emit(declarations, op_constant_composite, operands);
        return operands[1];
    }

    extent size_;
    std::uint32_t unsigned_ = 0, triple_ = 0;
    std::map<std::uint32_t, std::uint32_t> values_;
    /// For each pointer to an invocation's number, how many there are along its axes.
    std::map<std::uint32_t, module_words> periods_;
};

}  // namespace

std::vector<std::uint32_t> with_invocations_reversed(std::span<const std::uint32_t> words, extent workgroup) {
    constexpr std::size_t header_words = 5, bound = 3;
    reverser rewriter(words[bound], workgroup);
    for (auto rest = words.subspan(header_words); !rest.empty(); rest = rest.subspan(rest[0] >> 16))
        rewriter.take(rest.first(rest[0] >> 16));
    if (!rewriter.cooperates || !rewriter.understood) return {};
    module_words out(words.begin(), words.begin() + header_words);
    out[bound] = rewriter.next_id;
    out.insert(out.end(), rewriter.declarations.begin(), rewriter.declarations.end());
    out.insert(out.end(), rewriter.functions.begin(), rewriter.functions.end());
    return out;
}

}  // namespace rigcoat::conformance::vulkan
