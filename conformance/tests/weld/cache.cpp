#include <memory>

#include "tests/weld/scenes.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

constexpr std::size_t wardrobe_slots = 3;
using shared_mesh = std::shared_ptr<const weld_mesh>;
using shared_cache = weld_cache<shared_mesh>;

/// Strips that lie side by side when their shapes agree. The LOD sets the number of vertices.
shared_mesh garment(std::size_t slot, int lod, int shape) {
    const auto owner =
        std::make_shared<stored_mesh>(strip({9000 * static_cast<int>(slot), 0, 0}, 9000, 1 + lod),
                                      glm::vec3(0, 0, 0.0003F * static_cast<float>(shape)));
    return {owner, &owner->view};
}

/// The cache as its requirements state it: everything is found afresh, and every change outdates every job.
struct cache_model {
    struct worn {
        shared_mesh mesh;
        int lod = 0;
        std::uint32_t generation = 0xFFFFFFFFU;
    };
    std::array<worn, wardrobe_slots> slots;
    weld_options options;
    int changes = 0, offered = 0, accepted = 0;
    weld_list list = fresh();
    weld_counters counters;

    [[nodiscard]] weld_list fresh() const {
        std::vector<weld_boundary> boundaries;
        for (const worn& slot : slots) {
            boundaries.push_back(slot.mesh ? *find_weld_boundary(*slot.mesh) : weld_boundary{});
            boundaries.back().generation = slot.generation;
        }
        return discover_weld_seams(boundaries, options)->list;
    }
};

struct job_in_flight {
    shared_cache::job job;
    int changes;
};

void change_something(generator& random, shared_cache& cache, cache_model& model) {
    const std::size_t at = random.below(wardrobe_slots);
    cache_model::worn& slot = model.slots[at];
    const std::uint32_t event = random.below(6);
    if (event < 3) {
        slot = {nullptr, random.between(0, 3), std::max(slot.generation + 1, 1U)};
        slot.mesh = garment(at, slot.lod, 0);
        RC_ASSERT(cache.set_mesh(at, slot.mesh).ok());
        ++model.changes;
    } else if (event == 3) {
        RC_ASSERT(cache.set_mesh(at, nullptr).ok());
        if (!slot.mesh) return;
        slot = {nullptr, 0, slot.generation + 1};
        ++model.changes;
    } else if (event == 4) {
        const shared_mesh reshaped = garment(at, slot.lod, random.between(0, 1));
        RC_ASSERT(cache.set_shape(at, reshaped).ok() == (slot.mesh != nullptr));
        if (!slot.mesh) return;
        slot.mesh = reshaped;
        ++model.changes;
    } else {
        const weld_options options{.max_distance_m = random.below(2) == 0 ? 0.0002F : 0.0005F};
        RC_ASSERT(cache.set_options(options).ok());
        model.changes += options != model.options ? 1 : 0;
        model.options = options;
    }
}

void return_a_job(job_in_flight flight, bool run, shared_cache& cache, cache_model& model) {
    if (run) flight.job.run();
    const bool current = flight.changes == model.changes;
    const result<weld_job_outcome> taken = cache.finish(std::move(flight.job), 0.5);
    RC_ASSERT(taken.error().code == (current && !run ? errc::cancelled : errc::ok));
    RC_ASSERT((taken && *taken == weld_job_outcome::applied) == (current && run));
    model.counters.seconds += 0.5;
    ++(current && run ? model.counters.recomputes : model.counters.discarded);
    if (current && !run) model.offered = -1;
    if (!current || !run) return;
    model.list = model.fresh();
    model.accepted = model.changes;
}

/// Leaves out each generation in turn, on the CPU and for the pass. Only an absent mesh may do without.
void check_generations_are_needed(const weld_list& list, const std::vector<weld_target>& targets) {
    for (std::size_t forgotten = 0; forgotten < targets.size(); ++forgotten) {
        std::vector<weld_target> careless = targets;
        careless[forgotten].generation = 0;
        std::vector<weld_slot> slots;
        for (const weld_target& target : careless) {
            slots.push_back({100 * static_cast<std::uint32_t>(slots.size()),
                             static_cast<std::uint32_t>(target.vertices.positions.size()),
                             target.generation});
        }
        const bool absent = targets[forgotten].vertices.positions.empty();
        for (const status outcome : {apply_weld(careless, list), check_weld_slots(slots, list, 1000),
                                     weld_apply_pass<int>({}, list, slots, 1000, 0).error()}) {
            RC_ASSERT(outcome.code == (absent ? errc::ok : errc::invalid_data));
            RC_ASSERT(outcome.part == (absent ? no_index : forgotten));
        }
    }
}

/// Welds buffers of the meshes' present sizes, and checks that no mesh moved which has changed since the
/// list.
void check_a_frame(const shared_cache& cache, const cache_model& model) {
    std::array<std::vector<glm::vec3>, wardrobe_slots> skinned;
    std::vector<weld_target> targets;
    for (std::size_t s = 0; s < wardrobe_slots; ++s) {
        const cache_model::worn& slot = model.slots[s];
        RC_ASSERT(cache.generation(s) == slot.generation);
        skinned[s].assign(slot.mesh ? slot.mesh->vertices.weights.size() : 0,
                          glm::vec3(static_cast<float>(s)));
        targets.push_back({{skinned[s]}, cache.generation(s)});
    }
    RC_ASSERT(apply_weld(targets, cache.seams().list).ok());
    for (std::size_t s = 0; s < wardrobe_slots; ++s) {
        if (model.slots[s].generation == model.list.meshes()[s].generation) continue;
        for (const glm::vec3& p : skinned[s]) RC_ASSERT(p.x == static_cast<float>(s));
    }
    check_generations_are_needed(cache.seams().list, targets);
}

bool catch_up(shared_cache& cache) {
    shared_cache::job job = cache.take_job();
    job.run();
    return *cache.finish(std::move(job)) == weld_job_outcome::applied;
}

}  // namespace

TEST_CASE("the cache follows its model through random events", "[weld][WELD-19][WELD-20][WELD-21][WELD-22]") {
    holds([] {
        generator random(draw_bits());
        shared_cache cache(wardrobe_slots);
        cache_model model;
        std::vector<job_in_flight> flights;
        for (int step = 0; step < 80; ++step) {
            const std::uint32_t event = random.below(7);
            if (event < 2) {
                change_something(random, cache, model);
            } else if (event < 4) {
                shared_cache::job job = cache.take_job();
                RC_ASSERT(static_cast<bool>(job) == (model.offered != model.changes));
                model.offered = model.changes;
                if (job) flights.push_back({std::move(job), model.changes});
            } else if (!flights.empty()) {
                std::swap(flights[random.below(static_cast<std::uint32_t>(flights.size()))], flights.back());
                return_a_job(std::move(flights.back()), random.below(8) != 0, cache, model);
                flights.pop_back();
            }
            RC_ASSERT(cache.seams().list == model.list);
            RC_ASSERT(cache.up_to_date() == (model.accepted == model.changes));
            RC_ASSERT(cache.counters().recomputes == model.counters.recomputes);
            RC_ASSERT(cache.counters().discarded == model.counters.discarded);
            RC_ASSERT(cache.counters().seconds == model.counters.seconds);
            check_a_frame(cache, model);
        }
    });
}

TEST_CASE("a generation that was read too early is refused", "[weld][WELD-22]") {
    shared_cache cache(2);
    std::vector<glm::vec3> left(4), right(4);
    const std::uint32_t unattached = cache.generation(1);
    for (std::size_t s = 0; s < 2; ++s) REQUIRE(cache.set_mesh(s, garment(s, 0, 0)).ok());
    const std::uint32_t replaced = cache.generation(1);
    REQUIRE(cache.set_mesh(1, garment(1, 0, 0)).ok());
    REQUIRE(catch_up(cache));
    weld_list crowd;
    REQUIRE(crowd.append(cache.seams().list).ok());
    for (const std::uint32_t early : {unattached, replaced}) {
        const std::array targets{weld_target{{left}, cache.generation(0)}, weld_target{{right}, early}};
        CHECK(apply_weld(targets, cache.seams().list).part == 1);
        CHECK(check_weld_slots(std::array{weld_slot{0, 4, cache.generation(0)}, weld_slot{4, 4, early}},
                               crowd, 8)
                  .part == 1);
        // A stored list may hold an engine's own generations, which come in any order.
        CHECK(apply_weld(targets, *decode_weld_list(encode_weld_list(crowd))).ok());
    }
}

TEST_CASE("a cache refuses another avatar's job", "[weld][WELD-21]") {
    shared_cache mine(1), theirs(1);
    REQUIRE((mine.set_mesh(0, garment(0, 0, 0)) && theirs.set_mesh(0, garment(0, 3, 0))));
    shared_cache::job job = theirs.take_job();
    job.run();
    CHECK(mine.finish(std::move(job)).error().code == errc::invalid_data);
    REQUIRE(catch_up(mine));
    CHECK(mine.seams().boundary_vertices == 4);
}

TEST_CASE("only a changed mesh has its borders found again", "[weld][WELD-20]") {
    shared_cache cache(wardrobe_slots);
    for (std::size_t s = 0; s < wardrobe_slots; ++s) REQUIRE(cache.set_mesh(s, garment(s, 2, 0)).ok());
    shared_cache::job overtaken = cache.take_job();
    overtaken.run();
    REQUIRE(cache.set_mesh(2, garment(2, 0, 0)).ok());
    CHECK(*cache.finish(std::move(overtaken)) == weld_job_outcome::stale);
    CHECK(cache.counters().boundaries == 3);

    REQUIRE(catch_up(cache));
    CHECK(cache.counters().boundaries == 4);
    CHECK(cache.seams().position_groups == 4 + 2);
    CHECK(cache.seams().boundary_vertices == 8 + 8 + 4);

    REQUIRE(cache.set_options({.layer_cosine = -1}).ok());
    REQUIRE(catch_up(cache));
    CHECK(cache.seams().position_groups == 0);
    CHECK(cache.counters().boundaries == 4);
    CHECK_FALSE(catch_up(cache));
}

TEST_CASE("a failed job names its mesh, keeps the old list and is not repeated", "[weld][WELD-21]") {
    shared_cache cache(wardrobe_slots);
    for (std::size_t s = 0; s < 2; ++s) REQUIRE(cache.set_mesh(s, garment(s, 0, 0)).ok());
    REQUIRE(catch_up(cache));

    const auto broken = std::make_shared<stored_mesh>(spoke(0));
    broken->grid.indices[1] = 3;
    REQUIRE(cache.set_mesh(2, {broken, &broken->view}).ok());
    shared_cache::job job = cache.take_job();
    job.run();
    const status error = cache.finish(std::move(job)).error();
    CHECK(error.code == errc::index_out_of_range);
    CHECK(error.part == 2);
    CHECK(cache.seams().position_groups == 2);
    CHECK_FALSE(cache.up_to_date());
    CHECK_FALSE(cache.take_job());

    CHECK(cache.set_mesh(3, nullptr).code == errc::index_out_of_range);
    CHECK(cache.set_shape(3, nullptr).code == errc::index_out_of_range);
    CHECK(cache.set_options({.max_distance_m = 1}).code == errc::invalid_option);
    CHECK_FALSE(cache.take_job());
}

}  // namespace rigcoat::conformance::weld_tests
