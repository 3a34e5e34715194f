// The sweep of the scheduler: crowds that start from any slots, and whose ranks and claims often tie.
#include "operations/shelter/sweeps.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

struct restless_crowd {
    edge_source& random;
    std::uint32_t slots, parked;
    /// Every height is about a multiple of this.
    std::uint32_t unit;
    words ids{};

    /// The ids differ only from this bit up.
    void name_avatars(std::uint32_t count, std::uint32_t shift) {
        for (std::uint32_t k = 0; k < count; ++k) ids.push_back(k * 37 % 128 << shift);
    }

    /// 16, 20 and 25 are each 5/4 of the last, which is what a holder is favoured by.
    std::uint32_t pixels() {
        const std::uint32_t whole = unit * random.one_of({0U, 4U, 5U, 15U, 16U, 16U, 20U, 20U, 25U, 32U});
        return random.one_of({whole, whole, whole, whole + 1, whole == 0 ? 0 : whole - 1});
    }

    /// Some are free with other words left over, some lie askew or on each other, and some share an id.
    words any_slots(std::uint32_t count) {
        words all;
        for (std::uint32_t k = 0; k < count; ++k) {
            const std::uint32_t block = random.below(4 * slots + 1);
            all.insert(
                all.end(),
                {random.among(ids),
                 random.one_of({16384 * block, 65536 * (block / 4), 65536 * (block / 4), 16384 * block + 4,
                                16384 * block | 1U << 31}),
                 random.one_of({0U, 128U, 128U, 256U, 256U}), random.below(2), random.wide(), 128,
                 random.below(28),
                 random.one_of({random.below(6), 507 + random.below(6), ~random.below(3), random.wide()}),
                 pixels(), random.one_of({0U, 253 + random.below(5), random.wide()})});
        }
        return all;
    }

    stored_options any_options() {
        const std::uint32_t bytes = random.one_of({1U, 12U, 1 + random.below(1000)});
        const std::uint32_t blocks = random.one_of({4 * slots, random.below(4 * slots + 2), slots + 3});
        return {1,
                random.one_of({bytes * 16384 * blocks, bytes * 16384 * (blocks + 1) - 1, ~0U}),
                random.one_in(16) ? random.wide() | 1 : bytes,
                unit * random.one_of({0U, 5U, 5U, 20U}),
                unit * random.one_of({5U, 20U, 20U, 25U}),
                random.one_of({1U, 1U, 2U, 1U << random.below(32)}),
                random.one_of({1U, 2U, 3U, 1U << random.below(32), ~0U})};
    }

    buffers script(std::size_t frames) {
        std::vector<stored_candidate> everyone, candidates;
        for (const std::uint32_t id : ids)
            everyone.push_back({id, pixels(), random.below(2), 0, random.flag(2)});
        std::vector<stored_options> options{any_options()};
        words counts;
        random.repeat(frames, [&](int frame) {
            if (frame != 0) options.push_back(random.one_in(4) ? any_options() : options.back());
            options.back().weather = 1 - random.flag(24);
            counts.push_back(0);
            for (stored_candidate& one : everyone) {
                if (random.one_in(4)) one.pixels = pixels();
                if (random.one_in(16)) one.level = random.below(28);
                one.own = random.flag(24);
                if (random.one_in(5)) continue;
                candidates.push_back(one);
                ++counts.back();
            }
        });
        return {{"slots", any_slots(slots)},
                {"parked", any_slots(parked)},
                {"options", options},
                {"counts", counts},
                {"candidates", candidates}};
    }
};

buffers one_frame(const std::vector<stored_candidate>& candidates, const stored_options& options = {},
                  const words& slots = words(10)) {
    return {{"slots", slots},
            {"parked", words{}},
            {"options", options},
            {"counts", static_cast<std::uint32_t>(candidates.size())},
            {"candidates", candidates}};
}

/// A slot whose map starts at a block.
struct held_map {
    std::uint32_t avatar = 0, block = 0, size = 128, age = 0, pixels = 0, small_frames = 0;
};

words slots_of(const std::vector<held_map>& maps) {
    words all;
    for (const auto& [avatar, block, size, age, pixels, small_frames] : maps)
        all.insert(all.end(), {avatar, 16384 * block, size, 0, 0, 0, 0, age, pixels, small_frames});
    return all;
}

/// Ranks, claims and worths that are at a threshold or a tie, and one to each side of it.
void add_close_calls(sweep& all) {
    constexpr std::uint32_t block_bytes = 12 * 16384;
    for (const std::uint32_t pixels : {3U, 4U, 5U}) {
        const words holder = slots_of({{1, 0, 256, 0, pixels, 256}});
        all.add("rank-at-its-limit", one_frame({{1, pixels}}, {.least_pixels = pixels + 1}, holder));
        all.add("claim-at-its-limit",
                one_frame({{1, pixels}}, {.least_pixels = 0, .large_pixels = pixels + 1}, holder));
    }
    for (const std::uint32_t pixels : {399U, 400U, 401U}) {
        all.add("least-claim-of-a-large-map",
                one_frame({{1, 30}, {2, pixels}}, {.budget_bytes = 5 * block_bytes},
                          slots_of({{1, 0, 256, 0, 30}, {.size = 0}})));
    }
    for (const std::uint32_t block : {0U, 1U, 2U, 3U}) {
        all.add("page-is-partly-taken",
                one_frame({{1, 399}, {2, 350}}, {}, slots_of({{1, block}, {2, 0, 256}})));
    }
    // Two maps wait on one block, and are together worth about as much as the one just lost on the other.
    for (const std::uint32_t age : {254U, 255U, 256U}) {
        for (const std::uint32_t block : {0U, 1U}) {
            const buffers request =
                one_frame({{1, 100}}, {.budget_bytes = 2 * block_bytes}, slots_of({{7, 1 - block}}));
            all.add("worths-add-up",
                    replaced(request, "parked",
                             slots_of({{5, block, 128, 255}, {6, block, 128, age}, {.size = 0}})));
        }
    }
    all.add("the-youngest-wait",
            replaced(one_frame({}, {}, slots_of({{4, 7}, {.size = 0}})), "parked",
                     slots_of({{5, 0, 128, 9}, {8, 1, 128, 3}, {6, 2, 128, 400}, {7, 3, 128, 3}})));
}

}  // namespace

buffers schedule_request(edge_source& random, std::uint32_t n) {
    const bool full = n % 98 >= 96;
    restless_crowd crowd{random, full ? 64 : 1 + n % 6, full ? 64 : random.below(7),
                         random.one_of({1U, 20U, 20U, 1U << 12, (1U << 27) - 1})};
    const std::uint32_t avatars = full ? 110 : crowd.slots + 1 + random.below(4);
    crowd.name_avatars(avatars, random.one_of({0U, 8U, 16U, 25U}));
    return crowd.script(full ? 4 : 12);
}

case_list schedule_sweep() {
    edge_source random(5401);
    sweep all({"SHELTER-29", "SHELTER-30", "SHELTER-31", "SHELTER-32", "SHELTER-33", "SHELTER-39"});
    for (std::uint32_t n = 0; n < 98; ++n) all.add("restless-crowd", schedule_request(random, n));
    add_close_calls(all);
    all.add("own-beats-the-tallest",
            one_frame({{1, ~0U}, {2, 0, 0, 1}}, {.least_pixels = ~0U, .large_pixels = ~0U},
                      {1, 0, 256, 0, 0, 0, 0, 0, ~0U, 0}));
    // A small holder and a parked map, each with a high bit in one word.
    const words small_holder{1, 0, 128, 0, 0, 128, 0, 0, 30, 0};
    for (std::size_t word = 0; word < 10; ++word) {
        const words odd =
            changed(small_holder, word, small_holder[word] | (word % 2 == 0 ? 1U << 31 : 1U << 24));
        all.add("high-bits", one_frame({{1, 30, 0, 0, 1}}, {}, odd));
        all.add("high-bits", replaced(one_frame({}), "parked", odd));
    }
    for (std::size_t word = 1; word < 7; ++word) {
        const auto options = std::bit_cast<std::array<std::uint32_t, 7>>(
            stored_options{.budget_bytes = 0, .maps_per_frame = 1});
        all.add("high-bits",
                replaced(one_frame({{1, 500, 0, 0, 1}}, {}, small_holder), "options",
                         changed(changed(options, 1, 1U << 30), word, options.at(word) | 1U << 24)));
    }
    std::vector<stored_candidate> throng(65537);
    throng.back() = {7, 100};
    all.add("a-throng", one_frame(throng));
    all.add("no-slots", one_frame({{1, 100}}, {}, {}));
    all.add("option-of-zero", one_frame({}, {.weather = 0, .bytes_per_texel = 0}));
    all.add("option-of-zero", one_frame({}, {.resting_frames = 0}));
    for (const std::uint32_t level : {0x100U, 0x10000U, 0x80000000U})
        all.add("level-too-high", one_frame({{1, 100}, {2, 0, level}}));
    all.add("level-without-weather", one_frame({{1, 100, 28}}, {.weather = 0}));
    all.add("twice-but-chosen-once", one_frame({{1, 100}, {1, 200}}));
    all.add("twice-but-chosen-once", one_frame({{1, 100, 3}, {1, 100, 2}}));
    all.add("errors-in-order", one_frame({{1, 100}, {1, 100}, {2, 0, 28}}, {}, words(20)));
    return all.done();
}

}  // namespace rigcoat::conformance::shelter_ops
