#include "operations/expectation.hpp"

#include <cmath>
#include <limits>

namespace rigcoat::conformance {
namespace {

/// The least float that is not below x.
float float_at_least(double x) {
    constexpr float most = std::numeric_limits<float>::max();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (std::abs(x) > most) return x < 0 ? -infinity : infinity;
    const auto nearest = static_cast<float>(x);
    return nearest < x ? std::nextafter(nearest, infinity) : nearest;
}

}  // namespace

expectation& expectation::exact(const std::string& name, buffer_value value) {
    outputs[name] = {acceptance::exact, std::move(value.data), {}};
    return *this;
}

expectation& expectation::bounded(const std::string& name, const std::vector<bounded_value>& values) {
    std::vector<float> low;
    std::vector<float> high;
    for (const auto& [value, tolerance] : values) {
        const double reach = tolerance + 0x1p-120;
        low.push_back(float_at_least(value - reach));
        high.push_back(-float_at_least(-value - reach));
        if (!(low.back() <= high.back())) throw std::logic_error("the bound on " + name + " holds no float");
    }
    outputs[name] = {acceptance::bounded, to_bytes(low), to_bytes(high)};
    return *this;
}

expectation& expectation::either(const std::string& name, buffer_value low, buffer_value high) {
    if (low.data.size() != high.data.size())
        throw std::logic_error("the band of " + name + " has uneven ends");
    outputs[name] = {acceptance::either, std::move(low.data), std::move(high.data)};
    return *this;
}

}  // namespace rigcoat::conformance
