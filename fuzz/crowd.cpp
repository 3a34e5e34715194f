// Any sequence of calls to the planner. A wrong one must be an error that names its cause, and change
// nothing: a second planner that gets only the calls which succeeded must give the same bytes. Spec:
// CROWD-20.
#include <limits>
#include <string_view>

#include "fuzz.hpp"
#include "operations/crowd/director.hpp"
#include "operations/crowd/oracle.hpp"
#include "operations/crowd/story_writer.hpp"

using namespace rigcoat;
using namespace rigcoat::conformance;
using fuzz::require;

namespace {

void require_error(status outcome, errc code, std::string_view cause,
                   std::source_location where = std::source_location::current()) {
    require(outcome.code == code && std::string_view(outcome.message).find(cause) != std::string_view::npos,
            where);
}

/// Makes calls that must fail, with the handles that have ever been given out.
class meddler {
public:
    meddler(director& engine, fuzz::input& in) : engine_(engine), crowd_(engine.crowd()), in_(in) {}

    void remember() {
        for (const actor& who : engine_.actors()) avatars_.push_back(who.handle);
        for (const crowd_mesh mesh : engine_.meshes()) meshes_.push_back(mesh);
    }

    void meddle() {
        const std::uint32_t what = in_.below(4);
        if (what == 0 || engine_.actors().empty()) return with_stale_avatar();
        const actor& who = engine_.actors()[in_.below(static_cast<std::uint32_t>(engine_.actors().size()))];
        if (what == 1) with_stale_mesh(who);
        if (what == 2) with_wrong_joints(who);
        if (what == 3) with_wrong_mesh(who);
    }

private:
    /// One that has gone, or that is made up.
    template <class Handle, class IsLive>
    Handle stale(const std::vector<Handle>& known, IsLive is_live) {
        Handle handle = in_.below(4) == 0 ? in_.any<Handle>()
                                          : known[in_.below(static_cast<std::uint32_t>(known.size()))];
        while (handle != Handle{} && is_live(handle)) ++handle.generation;
        return handle;
    }

    [[nodiscard]] std::vector<crowd_mesh> outfit_of(const actor& who) const {
        std::vector<crowd_mesh> outfit;
        for (const actor::worn& part : who.outfit) outfit.push_back(engine_.meshes()[part.garment]);
        return outfit;
    }

    void with_stale_avatar() {
        const crowd_avatar gone = stale(avatars_, [&](crowd_avatar handle) {
            return std::ranges::count(engine_.actors(), handle, &actor::handle) != 0;
        });
        const crowd_mesh mesh = engine_.meshes()[in_.below(wardrobe::count)];
        const std::vector<glm::mat4> joints = engine_.clothes().rest_joints(2);
        for (const status outcome :
             {crowd_.remove_avatar(gone), crowd_.dress(gone, {}), crowd_.set_shape(gone, joints),
              crowd_.set_lod(gone, 1), crowd_.set_lod(gone, mesh, 1), crowd_.set_hidden(gone, mesh, true),
              crowd_.set_rest(gone, mesh, {}), crowd_.pose(gone, joints)})
            require_error(outcome, errc::index_out_of_range, "avatar handle is stale");
    }

    void with_stale_mesh(const actor& who) {
        const crowd_mesh gone = stale(
            meshes_, [&](crowd_mesh handle) { return std::ranges::count(engine_.meshes(), handle) != 0; });
        std::vector<crowd_mesh> outfit = outfit_of(who);
        outfit.resize(in_.below(static_cast<std::uint32_t>(outfit.size() + 1)));
        outfit.push_back(gone);
        for (const status outcome :
             {crowd_.remove_mesh(gone), crowd_.dress(who.handle, outfit),
              crowd_.add_avatar(who.joints, outfit).error(), crowd_.set_lod(who.handle, gone, 1),
              crowd_.set_hidden(who.handle, gone, true), crowd_.set_rest(who.handle, gone, {})})
            require_error(outcome, errc::index_out_of_range, "mesh handle is stale");
    }

    void with_wrong_joints(const actor& who) {
        std::vector<glm::mat4> joints = engine_.clothes().rest_joints(2);
        const crowd_place elsewhere{.placement = glm::mat4(2.0F), .teleported = true};
        const bool miscounted = in_.below(2) == 0;
        if (miscounted) {
            joints.resize((joints.size() + 1 + in_.below(11)) % 12, glm::mat4(1.0F));
        } else {
            joints[in_.below(wardrobe::joint_count)][static_cast<int>(in_.below(4))].y =
                std::numeric_limits<float>::infinity();
        }
        for (const status outcome :
             {crowd_.pose(who.handle, joints, elsewhere), crowd_.set_shape(who.handle, joints)})
            require_error(outcome, miscounted ? errc::size_mismatch : errc::not_finite, "joint");
        const crowd_place nowhere{.placement = glm::mat4(std::numeric_limits<float>::quiet_NaN())};
        require_error(crowd_.pose(who.handle, engine_.clothes().rest_joints(2), nowhere), errc::not_finite,
                      "placement");
        crowd_plan spoilt;
        require(!crowd_.plan(spoilt, in_.any<std::uint64_t>(),
                             {.rain = std::numeric_limits<float>::quiet_NaN()}));
    }

    void with_wrong_mesh(const actor& who) {
        std::vector<crowd_mesh_input> lods =
            engine_.clothes().garments[in_.below(wardrobe::count)].inputs(true);
        lods.push_back(lods.front());
        lods.back().vertices.normals = lods.back().vertices.normals.subview(0, 1);
        require_error(crowd_.add_mesh(lods).error(), errc::size_mismatch, "normal");
        std::vector<crowd_mesh> outfit = outfit_of(who);
        if (outfit.empty()) return;
        const crowd_mesh worn = outfit[in_.below(static_cast<std::uint32_t>(outfit.size()))];
        require_error(crowd_.remove_mesh(worn), errc::invalid_option, "wears");
        const std::vector<glm::vec3> too_few(1, glm::vec3(0));
        require_error(crowd_.set_rest(who.handle, worn, {.positions = too_few}), errc::size_mismatch,
                      "position");
        require_error(crowd_.set_rest(who.handle, worn, {.lod = 3}), errc::index_out_of_range, "LOD");
        outfit.push_back(worn);
        require_error(crowd_.dress(who.handle, outfit), errc::invalid_option, "twice");
        require_error(crowd_.set_budget(1), errc::out_of_range, "budget_bytes");
    }

    director& engine_;
    crowd_planner& crowd_;
    fuzz::input& in_;
    std::vector<crowd_avatar> avatars_{1};
    std::vector<crowd_mesh> meshes_{1};
};

/// All that an engine can see of a plan.
buffers bytes_of(const crowd_plan& plan) {
    buffers all = story_request({story_plan_of(plan)});
    std::vector<std::uint64_t> numbers{
        plan.number,  plan.bytes,    plan.budget_bytes, plan.positions, plan.previous_positions,
        plan.normals, plan.tangents, plan.indices};
    std::vector<crowd_draw> draws;
    std::vector<glm::mat4> placements;
    for (const crowd_body& body : plan.bodies) {
        const crowd_body_weather& own = body.weather;
        numbers.insert(numbers.end(), {body.avatar.index, body.avatar.generation, body.moved, body.redrawn,
                                       body.settled, own.map.first_texel, own.rain_map.first_texel,
                                       own.first_snow_draw, own.snow_draw_count});
        draws.insert(draws.end(), body.draws.begin(), body.draws.end());
        placements.insert(placements.end(), {body.placement, body.previous_placement, own.snow_placement});
    }
    all.set("numbers", numbers);
    all.set("draws", draws);
    all.set("placements", placements);
    all.set("weather", plan.weather);
    return all;
}

/// Each step is an event or a plan. Returns the plans, and the calls that the budget refused.
std::vector<buffers> play(std::uint32_t seed, std::span<const std::uint8_t> steps,
                          std::set<std::size_t>& refused, fuzz::input* mistakes) {
    choices draw(seed, 0);
    director engine(random_setting(draw, seed % 2 == 1, seed % 4 < 2), draw, refused);
    std::optional<meddler> wrong;
    if (mistakes != nullptr) wrong.emplace(engine, *mistakes);
    std::vector<buffers> plans;
    crowd_oracle::device device;
    crowd_plan plan;
    for (const std::uint8_t step : steps) {
        draw = choices(seed ^ (step * 0x9E3779B9U + static_cast<std::uint32_t>(plans.size())), 0);
        if (step % 4 != 0) {
            engine.event();
        } else {
            engine.plan(plan);
            plans.push_back(bytes_of(plan));
            // It throws if the plan reads what is undefined or out of range, but is slow in the weather.
            if (!wrong && seed % 32 < 4) (void)device.run(story_plan_of(plan));
        }
        if (wrong) wrong->remember(), wrong->meddle();
    }
    require(wrong || engine.refused().empty());
    refused = engine.refused();
    return plans;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::input in(data, size);
    const auto seed = in.any<std::uint32_t>();
    const std::vector<std::uint8_t> steps = in.many<std::uint8_t>(in.below(64));
    std::set<std::size_t> refused;
    const std::vector<buffers> meddled = play(seed, steps, refused, &in);
    require(play(seed, steps, refused, nullptr) == meddled);
    return 0;
}
