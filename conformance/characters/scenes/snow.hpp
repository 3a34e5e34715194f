#pragma once

#include <cstdint>
#include <vector>

#include <rigcoat/snow.hpp>

#include "characters/pose.hpp"
#include "protocol/snow.hpp"

// Feeds a character to the library's snow as an engine would, for the report, the tests and the benchmarks.
namespace rigcoat::conformance {

/// Each vertex's tag, in the order of `pose_casters`: its heaviest joint's node. A rigid mesh has a tag and
/// an object of its own, numbered after the nodes.
std::vector<std::uint16_t> snow_tags(const character& who);

/// The motions of those tags from one pose to another.
std::vector<snow_motion> snow_motions(const character& who, const pose& before, const pose& now);

/// The same for a map that is not drawn again.
std::vector<shelter_motion> motions_since(const character& who, const pose& at_raster, const pose& now);

/// What a rebase needs.
struct snow_scene {
    std::vector<std::uint32_t> raster;
    std::vector<snow_motion> motions;
};

snow_scene make_snow_scene(const character& who, shelter_grid grid, const pose& before, const pose& now);

/// Frame k of a clip that loops in `count` frames.
snow_scene make_snow_scene(const character& who, shelter_grid grid, const clip& motion, std::size_t k,
                           std::size_t count);

struct snow_triangles {
    std::vector<glm::vec3> positions, normals;
    std::vector<std::uint32_t> indices;
};

/// One layer's mesh, moved by each tag's motion since the raster.
snow_triangles make_snow_triangles(const snow_store& store, const snow_rules& rules, up_axis up,
                                   snow_layer layer = snow_layer::top,
                                   std::span<const shelter_motion> since = {});

/// One avatar's snow with its clock and its running ledger.
class snow_avatar {
public:
    /// Throws if an option is out of range.
    explicit snow_avatar(shelter_grid grid = {}, const snow_options& options = {});

    void rebase(const snow_scene& scene);
    /// Lets time pass, and returns the step that was applied.
    snow_step wait(std::uint64_t microseconds, const snow_weather& weather = {});
    /// Lets time pass a tick at a time.
    void stand(double seconds, const snow_weather& weather = {});

    [[nodiscard]] std::uint64_t volume() const { return snow_volume(store.grid, store.texels); }
    [[nodiscard]] double millilitres() const { return static_cast<double>(volume()) * snow_volume_unit_ml; }

    snow_store store;
    snow_rules rules;
    snow_ledger ledger;

private:
    std::vector<snow_landing> landings_;
    snow_clock clock_{.has_position = true};
    std::uint64_t now_ = 0;
};

}  // namespace rigcoat::conformance
