#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

// What a port must change to move from one revision of a profile to the next. Spec: PORT-9.
namespace rigcoat::conformance {

enum class change : std::uint8_t { altered, added };

struct operation_change {
    std::string_view operation;
    unsigned revision;  ///< of the operation's profile
    change kind = change::altered;
};

/// The profiles of release 1.0. Release 2.0 has them at revision 2, and every other at 1.
inline constexpr std::string_view first_profiles[] = {"weights", "skin", "cor", "weld", "shelter", "snow"};

/// Every operation that a revision added, or whose buffers or rule it changed. Every profile began at 1.
inline constexpr operation_change operation_changes[] = {
    {"weights.encode_second_life_stream", 2},
    {"weights.encode_second_life_floats", 2},
    {"weights.blend", 2},
    {"weights.encode_runs", 2, change::added},
    {"weights.decode_runs", 2, change::added},
    {"weights.records_to_runs", 2, change::added},
    {"weights.runs_to_records", 2, change::added},
    {"weights.validate_runs", 2, change::added},
    {"skin.linear", 2},
    {"skin.linear_runs", 2, change::added},
    {"skin.crowd", 2},
    {"cor.bake", 2},
    {"cor.bake_runs", 2, change::added},
    {"cor.bones", 2},
    {"cor.skin", 2},
    {"cor.skin_sheared", 2},
    {"cor.skin_runs", 2, change::added},
    {"cor.skin_sheared_runs", 2, change::added},
    {"weld.rest", 2},
    {"weld.boundary", 2},
    {"weld.discover", 2},
    {"weld.apply", 2},
    {"shelter.coverage", 2},
    {"shelter.transform", 2},
    {"shelter.raster", 2},
    {"shelter.raster_layers", 2},
    {"shelter.cover", 2},
    {"shelter.motion", 2, change::added},
    {"shelter.cover_now", 2, change::added},
    {"shelter.drop", 2},
    {"shelter.schedule", 2},
    {"snow.clock", 2},
    {"snow.recall", 2, change::added},
    {"snow.cap", 2},
    {"snow.rebase", 2},
    {"snow.tick", 2},
    {"snow.resample", 2},
    {"snow.mesh", 2},
    {"snow.ride", 2, change::added},
    {"snow.depth", 2},
};

/// "skin" for "skin.linear".
constexpr std::string_view profile_of(std::string_view operation) {
    return operation.substr(0, operation.find('.'));
}

/// The revision in which an operation last changed. For a profile's name, that is its current revision.
constexpr unsigned latest_revision(std::string_view name) {
    unsigned latest = 1;
    for (const operation_change& each : operation_changes) {
        if (each.operation == name || profile_of(each.operation) == name)
            latest = (std::max)(latest, each.revision);
    }
    return latest;
}

/// The revision of its profile that added an operation.
constexpr unsigned first_revision(std::string_view operation) {
    for (const operation_change& each : operation_changes) {
        if (each.operation == operation && each.kind == change::added) return each.revision;
    }
    return 1;
}

/// Whether release 1.0 had an operation or a profile.
constexpr bool is_original(std::string_view name) {
    return std::ranges::count(first_profiles, profile_of(name)) != 0 && first_revision(name) == 1;
}

}  // namespace rigcoat::conformance
