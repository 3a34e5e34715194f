#include "judge/random_cases.hpp"

#include <algorithm>
#include <charconv>

namespace rigcoat::conformance {
namespace {

// A record is written number by number in base 31, lowest digit first. A number's last digit comes from the
// first half of the letters and its others from the second. `_` and a number stand for that many zeros.
constexpr std::string_view record_letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::uint32_t record_base = 31;
constexpr std::size_t most_choices = std::size_t{1} << 22;

void write_number(std::string& text, std::size_t number) {
    for (; number >= record_base; number /= record_base)
        text += record_letters[record_base + number % record_base];
    text += record_letters[number];
}

std::string write_record(const std::vector<std::uint32_t>& record) {
    std::string text;
    std::size_t zeros = 0;
    for (const std::uint32_t choice : record) {
        if (choice == 0) {
            ++zeros;
            continue;
        }
        if (zeros > 2) {
            write_number(text += '_', zeros);
        } else {
            text.append(zeros, '0');
        }
        zeros = 0;
        write_number(text, choice);
    }
    return text.empty() ? "0" : text;
}

std::optional<std::vector<std::uint32_t>> read_record(std::string_view text) {
    std::vector<std::uint32_t> record;
    std::uint32_t number = 0, place = 1;
    bool zeros = false;
    for (const char letter : text) {
        if (letter == '_') {
            zeros = true;
            continue;
        }
        const std::size_t digit = record_letters.find(letter);
        if (digit == std::string_view::npos) return {};
        number += place * static_cast<std::uint32_t>(digit % record_base);
        place *= record_base;
        if (digit >= record_base) continue;
        if (zeros && record.size() + number > most_choices) return {};
        record.insert(record.end(), zeros ? number : 1, zeros ? 0 : number);
        number = 0;
        place = 1;
        zeros = false;
    }
    if (place != 1 || zeros || record.empty()) return {};
    return record;
}

std::optional<std::uint32_t> read_decimal(std::string_view digits) {
    std::uint32_t number = 0;
    const char* const end = digits.data() + digits.size();
    const auto read = std::from_chars(digits.data(), end, number);
    if (read.ptr != end || read.ec != std::errc{}) return {};
    return number;
}

suite_case generated_case(const operation& op, std::string name, buffers inputs) {
    return make_case(
        op, {.name = std::move(name), .requirements = {}, .inputs = std::move(inputs), .generated = true});
}

}  // namespace

choices numbered_choices(const operation& op, std::uint32_t seed, std::uint32_t number) {
    // Most cases are small, since those are quick. The largest passes every workgroup and batch.
    constexpr std::uint32_t sizes[] = {1, 2, 4, 8, 3, 16, 6, 40, 2, 12, 4, 150, 8, 24, 5, 1300};
    std::uint32_t mixed = generator(seed).next();
    for (const char letter : op.name) mixed = generator(mixed + static_cast<unsigned char>(letter)).next();
    return {generator(mixed + number).next(), sizes[number % std::size(sizes)]};
}

suite_case numbered_case(const operation& op, std::uint32_t seed, std::uint32_t number) {
    choices draw = numbered_choices(op, seed, number);
    return generated_case(op, "random-" + std::to_string(seed) + "-" + std::to_string(number),
                          op.random(draw));
}

suite_case chosen_case(const operation& op, choices& draw) {
    buffers inputs = op.random(draw);
    return generated_case(op, "shrunk-" + write_record(draw.record()), std::move(inputs));
}

std::optional<suite_case> find_random_case(const operation& op, std::string_view id) {
    const auto take = [&](const std::string& start) {
        if (!id.starts_with(start)) return false;
        id.remove_prefix(start.size());
        return true;
    };
    if (!op.random || !take(op.name + "/")) return {};
    if (take("shrunk-")) {
        auto record = read_record(id);
        if (!record) return {};
        choices draw(std::move(*record));
        return chosen_case(op, draw);
    }
    if (!take("random-") || id.find('-') == std::string_view::npos) return {};
    const auto seed = read_decimal(id.substr(0, id.find('-'))),
               number = read_decimal(id.substr(id.find('-') + 1));
    if (!seed || !number) return {};
    return numbered_case(op, *seed, *number);
}

}  // namespace rigcoat::conformance
