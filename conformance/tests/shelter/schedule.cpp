#include <map>

#include <rigcoat/shelter/schedule.hpp>

#include "system/generator.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

void check_layout(std::span<const shelter_slot> slots, const shelter_schedule& plan,
                  const shelter_schedule_options& options) {
    RC_ASSERT(std::uint64_t{plan.texels} * options.bytes_per_texel <= options.budget_bytes);
    std::vector<int> users(plan.texels / 16384);
    for (const shelter_slot& slot : slots) {
        if (!slot.in_use()) continue;
        RC_ASSERT(slot.map.grid.valid());
        RC_ASSERT(slot.due() || slot.map == slot.previous);
        for (std::uint32_t texel = 0; texel < slot.map.grid.texel_count(); texel += 16384)
            RC_ASSERT(users.at((slot.map.first_texel + texel) / 16384)++ == 0);
    }
}

TEST_CASE("16 large maps hold 8 MiB of state", "[shelter][SHELTER-28]") {
    std::array<shelter_slot, default_shelter_slots> slots{};
    std::vector<shelter_candidate> crowd;
    for (std::uint32_t id = 0; id < 40; ++id) crowd.push_back({id, 500});
    const auto plan = schedule_shelter(slots, crowd);
    REQUIRE(plan->maps == 16);
    const shelter_memory memory = shelter_memory_for(plan->texels, plan->maps, 100);
    CHECK(memory.state_bytes == 8U << 20);
    CHECK(memory.total_bytes() == (12U << 20) + 16 * 12 + 100 * 80);
    CHECK(shelter_memory_for(plan->texels, 0, 0, true).total_bytes() == 16U << 20);

    const bool weather = GENERATE(false, true);
    if (weather) crowd.clear();
    const auto idle = schedule_shelter(slots, crowd, {.weather = weather});
    CHECK(idle->maps + idle->due + idle->texels == 0);
    CHECK(shelter_memory_for(idle->texels, idle->maps, 0).total_bytes() == 0);
    CHECK(plan_shelter_draws({}) == 0);
    CHECK((slots == decltype(slots){}));
}

TEST_CASE("random crowds keep the budget, their layers and their turns",
          "[shelter][SHELTER-31][SHELTER-32][SHELTER-33]") {
    holds(
        [] {
            const std::uint32_t seed = draw_bits();
            generator random(seed);
            std::vector<shelter_slot> slots(1 + random.below(24));
            shelter_schedule_options options{.maps_per_frame = 1 + random.below(4),
                                             .resting_frames = 1 + random.below(20)};
            const std::size_t longest_wait =
                options.resting_frames + (slots.size() - 1) / options.maps_per_frame + 1;
            std::vector<shelter_candidate> crowd;
            for (std::uint32_t id = 0; id < 40; ++id) crowd.push_back({id, random.below(600), 0, id == 7});

            std::map<std::uint32_t, std::size_t> layers;
            for (int frame = 0; frame < 200; ++frame) {
                if (random.below(40) == 0) options.budget_bytes = random.below(14U << 20);
                shelter_candidate& changed = crowd[random.below(40)];
                changed.pixels = random.below(600);
                changed.resting = random.below(2) == 0;

                const auto before = slots;
                const auto plan = schedule_shelter(slots, crowd, options);
                RC_ASSERT(plan.ok());
                check_layout(slots, *plan, options);
                std::map<std::uint32_t, std::size_t> now;
                std::uint32_t in_turn = 0;
                for (std::size_t layer = 0; layer < slots.size(); ++layer) {
                    const shelter_slot& slot = slots[layer];
                    if (!slot.in_use()) continue;
                    now[slot.avatar] = layer;
                    if (layers.contains(slot.avatar)) RC_ASSERT(layers.at(slot.avatar) == layer);
                    RC_ASSERT(slot.fresh() != layers.contains(slot.avatar));
                    RC_ASSERT(slot.moved() ==
                              (layers.contains(slot.avatar) && slot.map != before[layer].map));
                    RC_ASSERT(slot.age < longest_wait);
                    in_turn += slot.due() && slot.avatar != 7 && slot.map == slot.previous ? 1U : 0U;
                }
                RC_ASSERT(in_turn <= options.maps_per_frame);
                if (options.budget_bytes >= 12 * 16384) RC_ASSERT(slots[now.at(7)].due());
                layers = now;
            }
        },
        100);
}

TEST_CASE("a parked map keeps its texels to itself, within the budget", "[shelter][SHELTER-32][SHELTER-39]") {
    holds(
        [] {
            generator random(draw_bits());
            std::vector<shelter_slot> slots(1 + random.below(8)), parked(1 + random.below(8));
            shelter_schedule_options options;
            std::vector<shelter_candidate> crowd(10);
            // Whose state each block holds.
            std::map<std::uint32_t, std::uint32_t> owners;
            for (int frame = 0; frame < 200; ++frame) {
                if (random.below(40) == 0) options.budget_bytes = random.below(7U << 20);
                const std::uint32_t id = random.below(10);
                crowd[id] = {10 * random.below(2) + id, random.below(600)};
                for (std::uint32_t k = 0; k < 10; ++k) crowd[k].avatar = crowd[k].avatar / 10 * 10 + k;
                const auto plan = schedule_shelter(slots, crowd, options, parked);
                RC_ASSERT(plan.ok());
                RC_ASSERT(std::uint64_t{plan->texels} * 12 <= options.budget_bytes);
                const auto is_intact = [&](const shelter_slot& slot, const shelter_map& map) {
                    for (std::uint32_t texel = 0; texel < map.grid.texel_count(); texel += 16384)
                        RC_ASSERT(owners.at(map.first_texel + texel) == slot.avatar);
                };
                for (const shelter_slot& slot : slots) is_intact(slot, slot.previous);
                for (const shelter_slot& slot : slots) {
                    for (std::uint32_t texel = 0; texel < slot.map.grid.texel_count(); texel += 16384)
                        owners[slot.map.first_texel + texel] = slot.avatar;
                }
                owners.erase(owners.lower_bound(plan->texels), owners.end());
                for (const shelter_slot& slot : parked) is_intact(slot, slot.map);
            }
        },
        100);
}

TEST_CASE("small and absent avatars give up their texels in the end", "[shelter][SHELTER-30][SHELTER-39]") {
    std::array<shelter_slot, 2> slots{}, parked{};
    std::vector<shelter_candidate> crowd{{1, 100}, {2, 100}};
    REQUIRE(schedule_shelter(slots, crowd, {}, parked));
    crowd = {{1, 0}};
    int frames = 0;
    while (frames < 2000 && schedule_shelter(slots, crowd, {}, parked)->texels != 0) ++frames;
    CHECK(frames > 256 + 512);
    CHECK(frames < 800);
    CHECK(schedule_shelter(slots, crowd, {}, slots).error().code == errc::invalid_option);
}

TEST_CASE("a crowd that only jitters settles", "[shelter][SHELTER-30][SHELTER-31]") {
    generator random(4);
    std::array<shelter_slot, 8> slots{};
    for (int frame = 0; frame < 200; ++frame) {
        std::vector<shelter_candidate> crowd;
        for (std::uint32_t id = 0; id < 12; ++id) crowd.push_back({id, 380 + random.below(41)});
        REQUIRE(schedule_shelter(slots, crowd, {.budget_bytes = 4U << 20}));
        if (frame < 20) continue;
        for (const shelter_slot& slot : slots) REQUIRE((slot.map == slot.previous));
    }
}

TEST_CASE("slots of any bytes are mended, and a failure changes none", "[shelter][SHELTER-29][SHELTER-32]") {
    holds(
        [] {
            const std::uint32_t seed = draw_bits();
            generator random(seed);
            std::vector<shelter_slot> slots(8);
            std::vector<shelter_candidate> crowd;
            for (shelter_slot& slot : slots) {
                slot = {random.below(8),
                        {random.below(40) * 8192, {random.below(4) * 128, random.below(5)}},
                        {},
                        random.next()};
                crowd.push_back({static_cast<std::uint32_t>(crowd.size()), random.below(800)});
            }
            check_layout(slots, *schedule_shelter(slots, crowd), {});

            const auto before = slots;
            RC_ASSERT(schedule_shelter(slots, std::vector<shelter_candidate>(2, {1, 900})).error().code ==
                      errc::invalid_data);
            RC_ASSERT((slots == before));
        },
        100);
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
