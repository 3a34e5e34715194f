#include "operations/crowd/director.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <rigcoat/crowd/cor.hpp>

namespace rigcoat::conformance {
namespace {

crowd_planner planner_for(const crowd_options& options) {
    auto made = make_crowd_planner(options);
    if (!made) throw std::runtime_error(made.error().message);
    return *std::move(made);
}

glm::mat4 some_turn(choices& draw, double reach) {
    const glm::vec3 axis{draw.real(-reach, reach), draw.real(-reach, reach), draw.real(-reach, reach)};
    return glm::mat4_cast(glm::normalize(glm::quat(1.0F, axis)));
}

}  // namespace

story_setting random_setting(choices& draw, bool about_centres, bool weather) {
    story_setting setting{{.up = draw.one_in(2) ? up_axis::z : up_axis::y}};
    crowd_options& options = setting.options;
    if (about_centres) options.skinning = cor_skinning;
    for (bool* feature : {&options.tangents, &options.motion_vectors, &options.weld})
        *feature = !draw.one_in(6);
    for (bool* feature : {&options.shelter, &options.wind, &options.snow, &options.wetness})
        *feature = weather && !draw.one_in(6);
    options.snow = options.snow && options.shelter;
    options.normals =
        draw.pick({normal_rule::per_joint, normal_rule::blended, normal_rule::inverse_transpose});
    options.weather.maps = draw.pick({16U, 2U, 1U});
    options.weather.maps_per_frame = draw.pick({4U, 1U});
    setting.bakes = about_centres && draw.one_in(2);
    setting.robes = draw.one_in(4);
    setting.pressure = draw.one_in(3);
    if (setting.pressure && draw.one_in(3)) options.max_buffer_bytes = draw.pick({1U << 19, 8192U});
    setting.late_jobs = draw.one_in(2);
    setting.most_avatars = draw.pick({3U, 2U, 6U});
    return setting;
}

std::vector<glm::vec3> swollen(const garment_mesh& mesh, float by) {
    std::vector<glm::vec3> positions = mesh.positions;
    for (std::size_t v = 0; v < positions.size(); ++v) positions[v] += by * mesh.normals[v];
    return positions;
}

director::director(const story_setting& setting, choices& draw, std::set<std::size_t> skipped)
    : setting_(setting),
      draw_(draw),
      clothes_(setting.options.up),
      crowd_(planner_for(setting.options)),
      budget_(setting.options.budget_bytes),
      skipped_(std::move(skipped)) {
    change_weather();
    join();
}

bool director::call(const std::function<status()>& make) {
    if (skipped_.contains(++calls_)) return false;
    const status outcome = make();
    if (outcome) return true;
    if (outcome.code != errc::out_of_range || !setting_.pressure)
        throw std::runtime_error(std::string("the planner refused a call: ") + outcome.message);
    refused_.insert(calls_);
    return false;
}

bool director::register_garment(std::size_t number) {
    return meshes_[number] != crowd_mesh{} || call([&] {
               const auto added = crowd_.add_mesh(clothes_.garments[number].inputs(!setting_.bakes));
               if (added) meshes_[number] = *added;
               return added.error();
           });
}

std::optional<std::vector<crowd_mesh>> director::choose_outfit(std::vector<std::size_t>& garments) {
    for (const std::size_t usual : {wardrobe::legs, wardrobe::torso, wardrobe::head}) {
        if (!draw_.one_in(8))
            garments.push_back(usual == wardrobe::torso && draw_.one_in(3) ? usual + 1 : usual);
    }
    if (draw_.one_in(2)) garments.push_back(wardrobe::hat);
    if (draw_.one_in(3)) garments.push_back(wardrobe::cape);
    if (setting_.robes && draw_.one_in(3)) garments.push_back(wardrobe::robe);
    std::ranges::rotate(garments, garments.begin() + draw_.below(garments.size()));
    std::vector<crowd_mesh> outfit;
    for (const std::size_t number : garments) {
        if (!register_garment(number)) return {};
        outfit.push_back(meshes_[number]);
    }
    return outfit;
}

std::uint32_t director::nearest_lod(std::size_t garment, std::uint32_t lod) const {
    return std::min(lod, static_cast<std::uint32_t>(clothes_.garments[garment].lods.size() - 1));
}

std::vector<actor::worn> director::dressed(const actor& who, const std::vector<std::size_t>& garments) const {
    std::vector<actor::worn> outfit;
    for (const std::size_t number : garments) {
        const auto kept = std::ranges::find(who.outfit, number, &actor::worn::garment);
        outfit.push_back(kept != who.outfit.end() ? *kept
                                                  : actor::worn{number, nearest_lod(number, who.lod)});
    }
    return outfit;
}

void director::join() {
    std::vector<std::size_t> garments;
    const auto outfit = choose_outfit(garments);
    actor who{.size = draw_.pick({1.0F, 1.125F})};
    who.joints = clothes_.rest_joints(who.size);
    who.outfit = dressed(who, garments);
    const auto add = [&] {
        const auto added = crowd_.add_avatar(who.joints, *outfit);
        if (added) who.handle = *added;
        return added.error();
    };
    if (outfit && call(add)) actors_.push_back(who);
}

void director::dress(actor& who) {
    std::vector<std::size_t> garments;
    const auto outfit = choose_outfit(garments);
    if (outfit && call([&] { return crowd_.dress(who.handle, *outfit); }))
        who.outfit = dressed(who, garments);
}

void director::reshape(actor& who) {
    const float size = draw_.pick({1.0F, 1.125F, 0.875F});
    if (!call([&] { return crowd_.set_shape(who.handle, clothes_.rest_joints(size)); })) return;
    who.size = size;
    if (!who.posed) who.joints = clothes_.rest_joints(size);
}

void director::change_lod(actor& who) {
    const std::uint32_t lod = draw_.below(4);
    if (!call([&] { return crowd_.set_lod(who.handle, lod); })) return;
    who.lod = lod;
    for (actor::worn& part : who.outfit) part.lod = nearest_lod(part.garment, lod);
}

void director::change_part(actor& who, actor::worn& part) {
    const crowd_mesh mesh = meshes_[part.garment];
    const std::uint32_t lod = draw_.below(3);
    if (draw_.one_in(3)) {
        if (call([&] { return crowd_.set_lod(who.handle, mesh, lod); }))
            part.lod = nearest_lod(part.garment, lod);
    } else if (draw_.one_in(2)) {
        if (call([&] { return crowd_.set_hidden(who.handle, mesh, !part.hidden); }))
            part.hidden = !part.hidden;
    } else {
        morph(who, part);
    }
}

void director::morph(actor& who, actor::worn& part) {
    const std::uint32_t lod = draw_.one_in(4) ? 0 : part.lod;
    const garment_mesh& mesh = clothes_.garments[part.garment].lods[lod];
    const bool own = !draw_.one_in(4) && !mesh.positions.empty();
    const float by = draw_.real(0.001, 0.01);
    const std::vector<glm::vec3> positions = own ? swollen(mesh, by) : std::vector<glm::vec3>{};
    if (!call([&] {
            return crowd_.set_rest(who.handle, meshes_[part.garment], {.positions = positions, .lod = lod});
        }))
        return;
    who.altered = who.altered || own != part.swellings.contains(lod);
    who.touched = true;
    part.swellings[lod] = by;
    if (!own) part.swellings.erase(lod);
}

void director::retire_garment() {
    const std::size_t number = draw_.below(wardrobe::count);
    const bool worn = std::ranges::any_of(actors_, [&](const actor& who) {
        return std::ranges::count(who.outfit, number, &actor::worn::garment) != 0;
    });
    if (!worn && meshes_[number] != crowd_mesh{} && call([&] { return crowd_.remove_mesh(meshes_[number]); }))
        meshes_[number] = {};
}

void director::change_budget() {
    // Maps take hundreds of kilobytes, and these bodies a few.
    const std::size_t wanted = draw_.pick<std::size_t>(
        {0, bytes_, bytes_ - bytes_ / 8, bytes_ / 2, 8000 + draw_.below(40000), draw_.below(4 << 20)});
    if (call([&] { return crowd_.set_budget(wanted); })) budget_ = wanted;
}

void director::change_weather() {
    const auto [rain, snowfall] = draw_.pick<std::array<float, 2>>({{0, 1}, {1, 0}, {0.5F, 1}, {0, 0}});
    weather_ = {.rain = rain, .snowfall = snowfall};
    if (draw_.one_in(2)) weather_.wind = clothes_.along(draw_.pick({3, -6}), 1, 0);
    if (draw_.one_in(6)) weather_.thaw = 0.5F;
}

void director::event() {
    const std::uint32_t what = draw_.below(13);
    if (what < 2 || actors_.empty()) return actors_.size() < setting_.most_avatars ? join() : void();
    if (what == 2) return retire_garment();
    if (what == 3) return change_weather();
    if (what == 4) return setting_.pressure ? change_budget() : void();
    const auto who = actors_.begin() + draw_.below(actors_.size());
    if (what == 5) {
        if (call([&] { return crowd_.remove_avatar(who->handle); })) actors_.erase(who);
        return;
    }
    if (what < 8) dress(*who);
    if (what == 8) reshape(*who);
    if (what == 9) change_lod(*who);
    if (what > 9 && !who->outfit.empty()) change_part(*who, who->outfit[draw_.below(who->outfit.size())]);
    who->altered = who->touched = true;
}

/// A chain of small bends, one joint of which may be stretched and sheared.
void director::move(actor& who) {
    const std::vector<glm::mat4> rest = clothes_.rest_joints(who.size);
    const std::size_t stretched = draw_.one_in(4) ? draw_.below(rest.size()) : no_index;
    glm::mat4 carried(1.0F);
    for (std::size_t j = 0; j < rest.size(); ++j) {
        who.joints[j] = carried * rest[j] * some_turn(draw_, 0.06);
        carried = who.joints[j] * glm::inverse(rest[j]);
        if (j == stretched) who.joints[j][0] = 1.25F * who.joints[j][0] + 0.125F * who.joints[j][1];
    }
    who.touched = true;
}

void director::place(actor& who) {
    crowd_place& at = who.place;
    at.placement = glm::translate(at.placement, clothes_.along(draw_.real(0, 0.05), 0, 0));
    if (draw_.one_in(8)) at.placement *= some_turn(draw_, 0.1);
    if (draw_.one_in(6)) at.pixels = draw_.pick({100U, 1000U, 20U, 0U});
    if (draw_.one_in(12)) at.indoors = !at.indoors;
    if (draw_.one_in(12)) at.open_sky = draw_.pick({1.0F, 0.25F, 0.0F});
    at.water_level_m = draw_.one_in(16) ? std::optional(0.75F) : std::nullopt;
    at.own = who.handle.index == 2;
    at.teleported = draw_.one_in(12);
    who.cut = who.cut || at.teleported || !who.posed;
    who.posed = true;
    (void)call([&] { return crowd_.pose(who.handle, who.joints, at); });
}

void director::work() {
    const auto run = [&](const crowd_job& job) {
        if (const status done = job.run(); !done)
            throw std::runtime_error(std::string("a job failed: ") + done.message);
        ++jobs_run_;
        return true;
    };
    std::erase_if(held_, [&](const crowd_job& job) { return !draw_.one_in(2) && run(job); });
    caught_up_ = true;
    while (const crowd_job job = crowd_.take_job()) {
        const std::uint32_t fate = setting_.late_jobs ? draw_.below(4) : 0;
        if (fate < 2) run(job);
        if (fate == 2) held_.push_back(job);
        if (fate == 3) caught_up_ = false;
    }
    caught_up_ = caught_up_ && held_.empty();
}

void director::plan(crowd_plan& out) {
    for (actor& who : actors_) {
        const std::uint32_t what = draw_.below(6);
        const auto swelling =
            std::ranges::find_if(who.outfit, [](const actor::worn& part) { return !part.swellings.empty(); });
        if (swelling != who.outfit.end() && draw_.one_in(2)) morph(who, *swelling);
        if (what < 4) move(who);
        if (what < 5) place(who);
    }
    work();
    microseconds_ += draw_.pick({6000000U, 62500U, 16000U, 30000000U});
    if (const status done = crowd_.plan(out, microseconds_, weather_); !done)
        throw std::runtime_error(done.message);
    bytes_ = out.bytes;
    planned_ = actors_;
    for (actor& who : actors_) who.cut = who.altered = who.touched = false;
}

}  // namespace rigcoat::conformance
