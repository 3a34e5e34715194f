#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "characters/hierarchy.hpp"

namespace rigcoat::conformance::gltf {

/// Throws the pieces, joined, as the cause for which a model cannot be read.
template <class... Pieces>
[[noreturn]] void refuse(const Pieces&... pieces) {
    std::ostringstream text;
    (text << ... << pieces);
    throw std::runtime_error(text.str());
}

[[noreturn]] inline void refuse_extension(std::string_view name) {
    refuse("it requires the extension ", in_quotes(name), ", which is not supported");
}

/// Runs a step, and says where it was in any refusal.
template <class Step>
auto within(const std::string& place, Step step) {
    try {
        return step();
    } catch (const std::runtime_error& failure) {
        refuse(place, ": ", failure.what());
    }
}

/// Runs a step on data that may never be used. Returns why it was refused, or nothing.
template <class Step>
std::string flaw_in(Step step) {
    try {
        step();
        return "";
    } catch (const std::runtime_error& failure) {
        return failure.what();
    }
}

/// A running total that may not pass a limit.
class allowance {
public:
    allowance(std::size_t limit, const char* unit) : limit_(limit), unit_(unit) {}

    void spend(std::size_t amount) {
        if (amount > limit_ - spent_) refuse("the model is over the limit of ", limit_, " ", unit_);
        spent_ += amount;
    }

private:
    std::size_t limit_;
    std::size_t spent_ = 0;
    const char* unit_;
};

}  // namespace rigcoat::conformance::gltf
