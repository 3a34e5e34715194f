#include "operations/choices.hpp"

#include <algorithm>
#include <bit>

namespace rigcoat::conformance {

std::uint32_t choices::roll(std::uint32_t most) {
    if (!fresh_) return 0;
    return most == UINT32_MAX ? fresh_->next() : fresh_->below(most + 1);
}

std::uint32_t choices::take(std::uint32_t fresh, std::uint32_t most) {
    const std::uint32_t value = record_.size() < replayed_.size() ? replayed_[record_.size()] : fresh;
    return record_.emplace_back(value <= most ? value : value % (most + 1));
}

std::uint32_t choices::bits() {
    return take(roll(UINT32_MAX), UINT32_MAX);
}

std::uint32_t choices::below(std::size_t count) {
    const auto most = static_cast<std::uint32_t>(std::max<std::size_t>(count, 1) - 1);
    return take(roll(most), most);
}

std::int32_t choices::between(std::int32_t low, std::int32_t high) {
    const std::int64_t count = std::int64_t{high} - low + 1;
    const auto most = static_cast<std::uint32_t>(count - 1);
    const std::int64_t step = take(roll(most), most);
    if (high < 0) return static_cast<std::int32_t>(high - step);
    const std::int64_t value = std::max(low, 0) + step;
    return static_cast<std::int32_t>(value <= high ? value : high - value);
}

std::uint32_t choices::wide(std::uint32_t low, std::uint32_t high) {
    if (!fresh_) return low + take(0, high - low);
    const std::uint32_t most = high - low;
    const std::uint64_t power = std::uint64_t{1} << roll(static_cast<std::uint32_t>(std::bit_width(high)));
    const std::uint32_t little = std::min(roll(2), most);
    std::uint64_t value = 0;
    switch (roll(7)) {
        case 0:
            value = low + little;
            break;
        case 1:
            value = high - little;
            break;
        case 2:
            value = power + little - 1;
            break;
        case 3:
        case 4:
            value = low + roll(most);
            break;
        default:
            value = low + roll(static_cast<std::uint32_t>(std::min<std::uint64_t>(power, most)));
    }
    return low + take(static_cast<std::uint32_t>(std::clamp<std::uint64_t>(value, low, high)) - low, most);
}

float choices::real(double low, double high) {
    constexpr std::uint32_t steps = 1U << 24;
    const std::uint32_t step = take(roll(steps), steps);
    return static_cast<float>(step == 0 ? std::clamp(0.0, low, high) : low + (high - low) * step / steps);
}

bool choices::one_in(std::uint32_t times) {
    return take(fresh_ && roll(times - 1) == 0 ? 1 : 0, 1) != 0;
}

void choices::repeat(std::size_t least, std::size_t most, const std::function<void()>& turn) {
    const std::size_t planned =
        least + roll(static_cast<std::uint32_t>(std::min<std::size_t>(most - least, size_)));
    // Each turn starts with a 1 and the last is followed by a 0, so a turn can be cut from the record.
    for (std::size_t done = 0;; ++done) {
        const std::size_t begin = record_.size();
        const bool wanted = take(fresh_ && done < planned ? 1 : 0, done < most ? 1 : 0) != 0;
        if (!wanted && done >= least) return;
        turn();
        turns_.push_back({begin, record_.size()});
    }
}

}  // namespace rigcoat::conformance
