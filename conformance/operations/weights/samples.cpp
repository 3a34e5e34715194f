#include "operations/weights/samples.hpp"

#include <bit>
#include <utility>

#include "operations/weights/oracle.hpp"

namespace rigcoat::conformance {

std::vector<packed_weights> valid_records(generator& random, std::size_t count, std::uint32_t palette_size) {
    std::vector<packed_weights> records(count);
    for (packed_weights& record : records) {
        weights_oracle::masses list(1 + random.below(4));
        for (auto& entry : list) entry = {random.below(palette_size), 1 + random.below(1000)};
        record = weights_oracle::encode({.list = list}, {}).record;
    }
    return records;
}

std::vector<packed_weights> raw_records(generator& random, std::size_t count, std::uint32_t palette_size) {
    constexpr std::uint32_t ranges[] = {1, 16384, 32768, 65536};
    std::vector<packed_weights> records(count);
    for (packed_weights& record : records) {
        for (auto& joint : record.joints) joint = static_cast<std::uint8_t>(random.below(palette_size));
        for (auto& weight : record.weights)
            weight = static_cast<std::uint16_t>(random.below(ranges[random.below(4)]));
    }
    return records;
}

std::vector<packed_weights> every_set_of_slots(std::uint8_t unweighted) {
    std::vector<packed_weights> records;
    for (std::uint32_t set = 1; set < 16; ++set) {
        packed_weights& record = records.emplace_back();
        int left = 65535;
        for (std::uint8_t k = 0; k < 4; ++k) {
            const int weight = (set >> k & 1) == 0 ? 0 : left / std::popcount(set >> k);
            record.joints[k] = weight == 0 ? unweighted : k;
            if (k < 3) record.weights[k] = static_cast<std::uint16_t>(weight);
            left -= weight;
        }
    }
    return records;
}

std::vector<std::uint16_t> shuffled_skeleton(generator& random, std::size_t size) {
    std::vector<std::uint16_t> map(size);
    for (std::uint32_t i = 0; i < size; ++i) {
        map[i] = static_cast<std::uint16_t>(251 * i);
        std::swap(map[i], map[random.below(i + 1)]);
    }
    return map;
}

}  // namespace rigcoat::conformance
