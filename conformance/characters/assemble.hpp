#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "characters/mannequin.hpp"

// Puts an avatar together from files. A step that throws leaves the avatar as it was.
namespace rigcoat::conformance {

/// Where a prop's origin goes. Joints' own axes and scales differ from rig to rig, so this is in the avatar's
/// axes and in metres, with the avatar in its node pose.
struct mount {
    std::string joint;
    glm::dvec3 offset_m{0.0};          ///< from the joint
    glm::dvec3 rotation_degrees{0.0};  ///< about x, then y, then z
    double scale = 1;                  ///< metres in one of the prop's units
};

struct attachment {
    std::filesystem::path file;
    mount at;
};

struct assembly {
    std::vector<std::filesystem::path> files{};  ///< the avatar, then further parts; none gives the mannequin
    std::vector<attachment> props{};
    std::vector<std::string> hidden{};  ///< mesh names, in which * stands for any text
    double scale = 1;                   ///< metres in one of the files' units
    up_axis up = up_axis::y;            ///< of the files
    bool allow_outside_files = false;
    mannequin_options built_in{};  ///< if there are no files
};

/// Loads the files and takes the steps below, in their order.
character assemble(const assembly& plan);

/// Reads "FILE:JOINT". Either may hold colons, as in "C:/hat.glb:mixamorig:Head".
attachment parse_attachment(const std::string& text);

/// Sets how many metres one of the avatar's units is.
void set_scale(character& who, double scale);

/// Adds another model's meshes, bound to the avatar's joints of the same names, of which it must weigh
/// one. Its other joints are added below those, and its clips are not taken.
void add_part(character& who, const character& part);

/// Adds a model's meshes, in their bind shape, as rigid ones that follow a joint.
void attach(character& who, const character& prop, const mount& at);

/// Removes the meshes whose names match any pattern. Each pattern must match, and a skinned mesh must remain.
void hide(character& who, const std::vector<std::string>& patterns);

}  // namespace rigcoat::conformance
