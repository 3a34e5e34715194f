// A crowd of swaying figures in snow and then rain, on the CPU. Every other one wears a hat.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/crowd.hpp>

using namespace rigcoat;

static void must(status outcome) {
    if (!outcome) std::puts(outcome.message), std::exit(1);
}
template <class T>
static T must(result<T> outcome) {
    return must(outcome.error()), *std::move(outcome);
}

/// Stands in for your assets: a band of a cone on one joint. Each rim is a radius and a height.
static crowd_mesh add_band(crowd_planner& crowd, glm::vec2 low, glm::vec2 high, std::uint8_t joint,
                           bool skinned) {
    std::vector<glm::vec3> positions, normals;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < 32; ++i) {
        const float angle = static_cast<float>(i - i % 2) * 0.19634954F;
        const glm::vec3 out(std::sin(angle), 0, std::cos(angle)), up(0, 1, 0);
        positions.push_back(i % 2 == 0 ? out * low.x + up * low.y : out * high.x + up * high.y);
        normals.push_back(glm::normalize(out * (high.y - low.y) + up * (low.x - high.x)));
        indices.insert(indices.end(), {i, (i + 2 - i % 2) % 32, (i + 1 + i % 2) % 32});
    }
    const std::vector<packed_weights> weights(skinned ? 32 : 0, {{0, 0, 0, 0}, {0xFFFF, 0, 0}});
    const std::uint16_t skeleton[] = {joint};
    return must(crowd.add_mesh(
        {.vertices = {weights, positions, normals}, .indices = indices, .skeleton = skeleton}));
}

int main() {
    crowd_planner crowd = must(make_crowd_planner({.up = up_axis::y}));
    const crowd_mesh outfit[] = {add_band(crowd, {0.2F, 0}, {0.3F, 1.3F}, 0, true),    // a coat
                                 add_band(crowd, {0.3F, 1.3F}, {0, 1.4F}, 0, true),    // its shoulders
                                 add_band(crowd, {0.6F, 1.7F}, {0, 1.8F}, 1, false)};  // a rigid hat
    std::vector<glm::mat4> joints(2, glm::mat4(1));
    std::vector<crowd_avatar> avatars;
    for (std::size_t n = 0; n < 8; ++n)
        avatars.push_back(must(crowd.add_avatar(joints, {outfit, 2 + n % 2})));

    crowd_cpu cpu = make_crowd_cpu();  // give it a parallel_for to use your threads
    crowd_plan plan;
    std::size_t snow_triangles = 0;
    for (std::uint64_t second = 0; second < 60; ++second) {
        for (const crowd_avatar who : avatars) {
            const auto number = static_cast<float>(who.index);
            const float lean = 0.03F * std::sin(static_cast<float>(second) + number);
            joints[0] = joints[1] = glm::rotate(glm::mat4(1), lean, {0, 0, 1});
            const glm::mat4 placement = glm::translate(glm::mat4(1), {2 * number, 0, 0});
            must(crowd.pose(who, joints, {.placement = placement, .pixels = 300}));
        }
        while (const crowd_job job = crowd.take_job()) must(job.run());  // or hand it to a worker

        const crowd_weather weather = second < 40 ? crowd_weather{.snowfall = 1} : crowd_weather{.rain = 1};
        must(crowd.plan(plan, second * 1'000'000, weather));
        must(cpu.run(plan));
        if (second == 39) snow_triangles = cpu.snow(*plan.find(avatars[1])).indices.size() / 3;
    }

    const auto shoulders = [&](crowd_avatar who) { return cpu.wetness(plan.find(who)->draws[1])[0].water(); };
    const float bare = shoulders(avatars[0]), under_a_hat = shoulders(avatars[1]);
    const glm::vec3 tip = cpu.positions(plan.find(avatars[1])->draws[2])[1];
    std::printf(
        "A hat, %.2f m up, held %zu triangles of snow. Shoulders are %.0f%% wet, or %.0f%% under one.\n",
        tip.y, snow_triangles, 100 * bare, 100 * under_a_hat);
    return snow_triangles > 1000 && bare > 0.9F && under_a_hat < 0.1F && std::abs(tip.y - 1.8F) < 0.01F ? 0
                                                                                                        : 1;
}
