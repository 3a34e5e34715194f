#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include <rigcoat/crowd/planner.hpp>

#include "operations/choices.hpp"
#include "operations/crowd/wardrobe.hpp"

namespace rigcoat::conformance {

/// What a story may do.
struct story_setting {
    crowd_options options{.up = up_axis::y};
    bool bakes = false;     ///< with `cor_skinning`, the meshes bring no offsets
    bool robes = false;     ///< the wardrobe's one large mesh may be worn
    bool pressure = false;  ///< the budget comes and goes
    bool late_jobs = false;
    std::size_t most_avatars = 3;
};

/// Any setting. Each feature is off in some.
story_setting random_setting(choices& draw, bool about_centres, bool weather);

/// An avatar as the engine has described it.
struct actor {
    struct worn {
        std::size_t garment = 0;
        std::uint32_t lod = 0;  ///< one that the garment has
        bool hidden = false;
        std::map<std::uint32_t, float>
            swellings{};  ///< by LOD: how far its own vertices are along their normals

        friend bool operator==(const worn&, const worn&) = default;
    };

    crowd_avatar handle{};
    float size = 1;
    std::uint32_t lod = 0;
    std::vector<worn> outfit{};
    std::vector<glm::mat4> joints{};
    crowd_place place{.pixels = 200};
    bool posed = false;
    // Since the last plan.
    bool cut = true;       ///< it has joined, teleported or had its first pose
    bool altered = false;  ///< it has been given anything but a pose, or a new value for a morph
    bool touched = false;  ///< it has been given anything but a place
};

/// A morph's rest positions.
std::vector<glm::vec3> swollen(const garment_mesh& mesh, float by);

/// Plays an engine: tells a planner of random events, and remembers what it has said.
class director {
public:
    /// It leaves out the calls whose numbers are in `skipped`.
    director(const story_setting& setting, choices& draw, std::set<std::size_t> skipped = {});

    /// One avatar joins, leaves, dresses, hides a mesh or the like.
    void event();
    /// Poses some avatars, deals with the jobs, lets time pass and plans.
    void plan(crowd_plan& out);

    [[nodiscard]] crowd_planner& crowd() { return crowd_; }
    [[nodiscard]] const wardrobe& clothes() const { return clothes_; }
    /// As the last plan found them.
    [[nodiscard]] const std::vector<actor>& planned() const { return planned_; }
    [[nodiscard]] const std::vector<actor>& actors() const { return actors_; }
    [[nodiscard]] const std::array<crowd_mesh, wardrobe::count>& meshes() const { return meshes_; }
    [[nodiscard]] std::size_t budget() const { return budget_; }
    /// Whether every job that the last plan could have used had run.
    [[nodiscard]] bool caught_up() const { return caught_up_; }
    [[nodiscard]] std::size_t jobs_run() const { return jobs_run_; }
    /// The numbers of the calls that the budget had no room for. Any other failure throws.
    [[nodiscard]] const std::set<std::size_t>& refused() const { return refused_; }

private:
    bool call(const std::function<status()>& make);
    bool register_garment(std::size_t number);
    std::optional<std::vector<crowd_mesh>> choose_outfit(std::vector<std::size_t>& garments);
    [[nodiscard]] std::vector<actor::worn> dressed(const actor& who,
                                                   const std::vector<std::size_t>& garments) const;
    [[nodiscard]] std::uint32_t nearest_lod(std::size_t garment, std::uint32_t lod) const;

    void join();
    void dress(actor& who);
    void reshape(actor& who);
    void change_lod(actor& who);
    void change_part(actor& who, actor::worn& part);
    void morph(actor& who, actor::worn& part);
    void retire_garment();
    void change_budget();
    void change_weather();
    void move(actor& who);
    void place(actor& who);
    void work();

    story_setting setting_;
    choices& draw_;
    wardrobe clothes_;
    crowd_planner crowd_;
    std::array<crowd_mesh, wardrobe::count> meshes_{};
    std::vector<actor> actors_, planned_;
    std::vector<crowd_job> held_;
    crowd_weather weather_;
    std::uint64_t microseconds_ = 0;
    std::size_t budget_ = 0, bytes_ = 0, calls_ = 0, jobs_run_ = 0;
    std::set<std::size_t> skipped_, refused_;
    bool caught_up_ = true;
};

}  // namespace rigcoat::conformance
