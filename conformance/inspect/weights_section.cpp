#include "inspect/sections.hpp"
#include "inspect/weights.hpp"

namespace rigcoat::conformance {

void describe(section& out, const subject& what, const weights_findings& found, studio& /*pictures*/) {
    out.introduction =
        "Runs keep every influence, and sort the vertices by the joints that they follow. A record keeps "
        "four, in "
        "10 bytes a vertex. The error is the furthest that skinning lies from float64 skinning with the "
        "file's "
        "own weights, in any of the poses. The other sections use every influence.";
    out.facts = {{grouped(found.runs.bytes), "bytes, in " + grouped(found.runs.count) + " runs"},
                 {millimetres(found.runs.max_error_mm), "largest error from runs"}};
    if (found.has_records()) {
        out.facts.push_back(
            {grouped(found.bytes), "bytes of records, against " + grouped(found.float_bytes)});
        out.facts.push_back({millimetres(found.max_error_mm), "largest error from records"});
    }
    out.facts.push_back({grouped(found.repairs.vertices), "vertices mended"});
    if (found.without_records != 0) {
        out.warnings.push_back(
            grouped(found.without_records) +
            " vertices are in primitives that weigh over 256 joints. Only runs can hold them.");
    }

    text_table mended{{"Vertices", "Fault", "What was done"}};
    const auto add = [&](std::size_t count, const char* fault, const char* remedy) {
        if (count != 0) mended.push_back({grouped(count), fault, remedy});
    };
    add(found.repairs.invalid, "a NaN, infinite or negative weight", "it counts as 0");
    add(found.repairs.duplicate, "a joint weighted twice", "the weights are added");
    add(found.repairs.excess, "more than four joints", "a record keeps the four heaviest, and runs keep all");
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
