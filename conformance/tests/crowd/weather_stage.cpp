#include "tests/crowd/weather_stage.hpp"

#include <cmath>
#include <cstring>

#include "characters/mannequin.hpp"
#include "characters/scenes/crowd.hpp"

namespace rigcoat::conformance {

const character& weather_mannequin(std::size_t lod) {
    static const std::array both{make_mannequin({.umbrella = true}),
                                 make_mannequin({.umbrella = true, .detail = 1})};
    return both.at(lod);
}

weather_stage::weather_stage(const crowd_options& options)
    : crowd(value_or_throw(make_crowd_planner([&] {
          crowd_options seamless = options;
          seamless.weld = false;
          return seamless;
      }()))),
      cpu(make_crowd_cpu()),
      max_buffer_bytes_(options.max_buffer_bytes) {
    const character &fine = weather_mannequin(0), &coarse = weather_mannequin(1);
    for (std::size_t m = 0; m < fine.meshes.size(); ++m) {
        const crowd_mesh_source first(fine, fine.meshes[m]), second(coarse, coarse.meshes[m]);
        meshes[fine.meshes[m].name] =
            value_or_throw(crowd.add_mesh(std::array{first.input(), second.input()}));
    }
}

std::vector<crowd_mesh> weather_stage::outfit(const std::vector<std::string>& extras) const {
    std::vector<crowd_mesh> worn;
    for (const char* name : {"body", "head", "hand_left", "hand_right"}) worn.push_back(meshes.at(name));
    for (const std::string& name : extras) worn.push_back(meshes.at(name));
    return worn;
}

bystander& weather_stage::join(const std::vector<std::string>& extras, const crowd_place& place) {
    return members_.emplace_back(bystander{add_wearer(crowd, weather_mannequin(), outfit(extras)), place});
}

void weather_stage::leave(bystander& who) {
    throw_if_failed(crowd.remove_avatar(std::exchange(who.handle, {})));
}

std::size_t weather_stage::run_jobs() {
    std::size_t count = 0;
    for (; const crowd_job job = crowd.take_job(); ++count) throw_if_failed(job.run());
    return count;
}

std::size_t weather_stage::plan_frame(double seconds) {
    const character& who = weather_mannequin();
    microseconds += static_cast<std::uint64_t>(std::llround(1e6 * seconds));
    std::size_t allocated = 0;
    const auto counted = [&](auto call) {
        status done;
        allocated += count_allocations([&] { done = call(); }).calls;
        throw_if_failed(done);
    };
    for (bystander& each : members_) {
        if (each.handle == crowd_avatar{}) continue;
        const clip* const motion = each.clip.empty() ? nullptr : &find_clip(who, each.clip);
        const double time = 1e-6 * static_cast<double>(microseconds);
        std::vector<glm::mat4> joints = crowd_joints(
            motion != nullptr ? clip_pose(who, *motion, std::fmod(time, motion->seconds)) : node_pose(who));
        for (glm::mat4& joint : joints) joint = each.root * joint;
        each.place.placement[3] += glm::vec4(each.velocity * static_cast<float>(seconds), 0.0F);
        counted([&] { return crowd.pose(each.handle, joints, each.place); });
        each.place.teleported = false;
    }
    counted([&] { return crowd.plan(plan, microseconds, weather); });
    return allocated;
}

void weather_stage::frame(double seconds) {
    plan_frame(seconds);
    throw_if_failed(cpu.run(plan));
    REQUIRE(plan.bytes <= plan.budget_bytes);
    for (const crowd_allocation& made : plan.made) REQUIRE(made.size <= max_buffer_bytes_);
    for (const crowd_body& each : plan.bodies) {
        for (std::size_t layer = 0; layer < each.weather.snow_draw_count; ++layer) {
            snow_mesh_draw mesh;
            std::memcpy(
                static_cast<void*>(&mesh),
                &cpu.bytes(plan.weather.snow_draws)[(each.weather.first_snow_draw + layer) * sizeof mesh],
                sizeof mesh);
            REQUIRE(mesh.fits());
            REQUIRE(mesh.needed.vertices <= each.weather.most_snow_vertices);
            REQUIRE(mesh.needed.indices <= each.weather.most_snow_indices);
        }
    }
}

void weather_stage::play(double seconds, int frames) {
    if (plan.number == 0) frame(0);
    for (int i = 0; i < frames; ++i) frame(seconds / frames);
}

const crowd_draw& weather_stage::drawn(const bystander& who, const std::string& mesh) const {
    for (const crowd_draw& each : body(who).draws) {
        if (each.mesh == meshes.at(mesh)) return each;
    }
    throw std::runtime_error(mesh + " is not drawn");
}

std::size_t weather_stage::dispatches(std::string_view prefix) const {
    return static_cast<std::size_t>(std::ranges::count_if(plan.commands, [&](const crowd_command& each) {
        return std::string_view(each.pass).starts_with(prefix);
    }));
}

double weather_stage::snow_ml(const bystander& who) const {
    const shelter_view view = cpu.shelter(body(who));
    return static_cast<double>(snow_volume(view.grid, view.texels)) * snow_volume_unit_ml;
}

namespace {
std::vector<glm::vec3> placed_by(const glm::mat4& placement, strided<const glm::vec3> places) {
    std::vector<glm::vec3> placed;
    for (std::size_t i = 0; i < places.size(); ++i)
        placed.emplace_back(placement * glm::vec4(places[i], 1.0F));
    return placed;
}
}  // namespace

std::vector<glm::vec3> weather_stage::snow_points(const bystander& who, snow_layer layer) const {
    return placed_by(body(who).weather.snow_placement, cpu.snow(body(who), layer).positions);
}

std::vector<glm::vec3> weather_stage::points(const bystander& who, const std::string& mesh) const {
    return placed_by(body(who).placement, cpu.positions(drawn(who, mesh)));
}

double weather_stage::water(const bystander& who, const std::string& mesh, const glm::vec3& facing) const {
    const std::span<const vertex_wetness> state = cpu.wetness(drawn(who, mesh));
    const strided<const glm::vec3> normals = cpu.normals(drawn(who, mesh));
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < state.size(); ++i) {
        const glm::vec3 normal = glm::normalize(glm::mat3(body(who).placement) * normals[i]);
        if (facing != glm::vec3(0.0F) && glm::dot(normal, facing) < 0.707F) continue;
        sum += state[i].water();
        ++count;
    }
    return count == 0 ? 0 : sum / count;
}

std::vector<vertex_wetness> weather_stage::words(const bystander& who, const std::string& mesh) const {
    const std::span<const vertex_wetness> state = cpu.wetness(drawn(who, mesh));
    return {state.begin(), state.end()};
}

}  // namespace rigcoat::conformance
