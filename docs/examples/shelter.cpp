// A flat canopy over an avatar far from the origin: what stays dry, and where a drop lands.
#include <array>
#include <cstdio>
#include <vector>

#include <rigcoat/shelter.hpp>

int main() {
    using namespace rigcoat;

    // Skinned positions in avatar space, with y up.
    const std::array<glm::vec3, 4> positions{
        {{-0.6F, 2, -0.6F}, {0.6F, 2, -0.6F}, {0.6F, 2, 0.6F}, {-0.6F, 2, 0.6F}}};
    const std::array<std::uint32_t, 6> indices{0, 1, 2, 0, 2, 3};

    // Each frame, ask who gets a map.
    std::array<shelter_slot, default_shelter_slots> slots{};
    const auto coverage = fit_shelter_coverage(positions[0], positions[2], up_axis::y);
    const std::array<shelter_candidate, 1> nearby{
        {{.avatar = 42, .pixels = 700, .level = coverage->level, .own = true}}};
    const auto plan = schedule_shelter(slots, nearby);
    if (!coverage || !plan) return 1;
    std::vector<shelter_texel> state(plan->texels);
    std::vector<std::uint32_t> scratch(plan->texels);
    std::vector<shelter_vertex> workspace(positions.size());

    // Draw the maps that are due.
    for (const shelter_slot& slot : slots) {
        if (!slot.due()) continue;
        const auto words = slot.map.in(std::span(scratch));
        std::ranges::fill(words, 0U);
        const auto transform = make_shelter_transform(slot.map.grid, up_axis::y);
        if (!raster_shelter(words, slot.map.grid, {positions, indices}, *transform,
                            {.workspace = workspace}) ||
            !resolve_shelter(slot.map.in(std::span(state)), words))
            return 1;
    }

    // Query them from the world.
    const shelter_view view{slots[0].map.in(std::span(state)), slots[0].map.grid};
    const shelter_frame frame = make_shelter_frame({4000, 20, 100}, 0.7F, up_axis::y);
    const glm::vec3 up = to_map_direction(frame, {0, 1, 0});
    const float hand = shelter_exposure(view, to_map_point(frame, {4000.3F, 21, 100}), up);
    const float canopy = shelter_exposure(view, to_map_point(frame, {4000.3F, 22, 100}), up);
    const shelter_splash splash = trace_shelter_drop(view, to_map_point(frame, {4000, 22.2F, 100}),
                                                     to_map_point(frame, {4000.1F, 21.9F, 100}));

    std::printf("rain on the hand %g, on the canopy %g; the drop splashes at y = %g\n", double{hand},
                double{canopy}, double{from_map_point(frame, splash.position).y});
    return hand == 0 && canopy == 1 && splash.hit ? 0 : 1;
}
