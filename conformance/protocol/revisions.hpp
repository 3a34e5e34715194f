#pragma once

#include <algorithm>
#include <string_view>

// What a port must change to move from one revision of a profile to the next. Spec: PORT-9.
namespace rigcoat::conformance {

struct operation_change {
    std::string_view operation;
    unsigned revision;  ///< of the operation's profile
};

/// Every operation that a revision added, or whose buffers or rule it changed. Every profile began at 1.
inline constexpr operation_change operation_changes[] = {
    {"weights.encode_second_life_stream", 2},
    {"weights.encode_second_life_floats", 2},
    {"weights.encode_runs", 2},
    {"weights.decode_runs", 2},
    {"weights.records_to_runs", 2},
    {"weights.runs_to_records", 2},
    {"weights.validate_runs", 2},
    {"skin.linear", 2},
    {"skin.linear_runs", 2},
    {"skin.crowd", 2},
    {"cor.bake", 2},
    {"cor.bake_runs", 2},
    {"cor.bones", 2},
    {"cor.skin", 2},
    {"cor.skin_sheared", 2},
    {"cor.skin_runs", 2},
    {"cor.skin_sheared_runs", 2},
    {"weld.rest", 2},
    {"weld.boundary", 2},
    {"weld.discover", 2},
    {"weld.apply", 2},
    {"shelter.coverage", 2},
    {"shelter.transform", 2},
    {"shelter.raster", 2},
    {"shelter.cover", 2},
    {"shelter.motion", 2},
    {"shelter.cover_now", 2},
    {"shelter.drop", 2},
    {"shelter.schedule", 2},
    {"snow.clock", 2},
    {"snow.recall", 2},
    {"snow.rebase", 2},
    {"snow.resample", 2},
    {"snow.mesh", 2},
    {"snow.ride", 2},
    {"snow.depth", 2},
};

/// "skin" for "skin.linear".
constexpr std::string_view profile_of(std::string_view operation) {
    return operation.substr(0, operation.find('.'));
}

/// The revision in which an operation last changed. For a profile's name, that is its current revision.
constexpr unsigned latest_revision(std::string_view name) {
    unsigned latest = 1;
    for (const operation_change& change : operation_changes) {
        if (change.operation == name || profile_of(change.operation) == name)
            latest = (std::max)(latest, change.revision);
    }
    return latest;
}

}  // namespace rigcoat::conformance
