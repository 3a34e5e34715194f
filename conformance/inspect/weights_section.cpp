#include "inspect/sections.hpp"
#include "inspect/weights.hpp"

namespace rigcoat::conformance {

void describe(section& out, const subject& what, const weights_findings& found, studio& /*pictures*/) {
    out.introduction =
        "Four joints and four weights take 10 bytes a vertex. The error is the furthest that skinning from "
        "them lies from float64 skinning with the file's own weights, in any of the poses.";
    out.facts = {{grouped(found.bytes), "bytes of packed weights"},
                 {grouped(found.float_bytes - found.bytes), "bytes saved, against 16 a vertex"},
                 {grouped(found.repairs.vertices), "vertices mended"},
                 {millimetres(found.max_error_mm), "largest error"}};

    text_table mended{{"Vertices", "Fault", "What was done"}};
    const auto add = [&](std::size_t count, const char* fault, const char* remedy) {
        if (count != 0) mended.push_back({grouped(count), fault, remedy});
    };
    add(found.repairs.invalid, "a NaN, infinite or negative weight", "it counts as 0");
    add(found.repairs.duplicate, "a joint weighted twice", "the weights are added");
    add(found.repairs.excess, "more than four joints", "the four heaviest are kept");
    add(found.repairs.unweighted, "no weight at all", "the vertex follows joint 0");
    if (mended.size() > 1) out.tables.push_back(mended);

    text_table& meshes = out.tables.emplace_back();
    meshes.push_back({"Mesh", "Node", "Vertices", "Triangles", "Joints", "Mended"});
    for (const mesh& part : what.who.meshes) {
        const std::string joints = grouped(part.skeleton.size()) + (part.compacted ? ", compacted" : "");
        meshes.push_back({part.name, std::to_string(part.node), grouped(part.positions.size()),
                          grouped(part.indices.size() / 3), part.skinned ? joints : "rigid",
                          part.skinned ? grouped(part.repairs.vertices) : ""});
    }
}

}  // namespace rigcoat::conformance
