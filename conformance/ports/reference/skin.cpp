#include <rigcoat/skin.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/skin.hpp"

namespace rigcoat::conformance {
namespace {

reply answer_linear(const buffers& in, vector_level widest) {
    const auto palette = read_palette(in, "palette"), previous = read_palette(in, "previous_palette");
    skin_request job(in, !previous.empty());
    job.options.widest = widest;
    if (const status done = skin_linear(job.output(), job.input(), palette, previous, job.options); !done)
        return done;
    return job.results();
}

reply answer_crowd(const buffers& in, vector_level widest) {
    const auto palettes = read_palette(in, "palette"), previous = read_palette(in, "previous_palette");
    const auto batches = in.get<skin_batch>("batches");
    std::size_t total = 0;
    for (const skin_batch& batch : batches) total += batch.vertex_count;
    skin_request job(in, !previous.empty(), total);
    job.options.widest = widest;
    for (const skin_batch& batch : batches) {
        const status done = skin_linear(job.output().subview(batch.first_output, batch.vertex_count),
                                        job.input().subview(batch.first_input, batch.vertex_count),
                                        from_element(palettes, batch.first_joint),
                                        from_element(previous, batch.first_joint), job.options);
        if (!done) return done;
    }
    return job.results();
}

reply answer_linear_runs(const buffers& in, vector_level widest) {
    const auto palettes = read_palette(in, "palette"), previous = read_palette(in, "previous_palette");
    return skin_run_meshes(in, !previous.empty(), widest,
                           [&](const skin_output& out, const skin_input& rest, const run_mesh& worn,
                               const skin_options& options) {
                               return skin_linear(out, rest, from_element(palettes, worn.first_joint),
                                                  from_element(previous, worn.first_joint), options);
                           });
}

reply answer_triangle(const buffers& in) {
    const auto weights = in.get<packed_weights>("weights");
    const auto rest = in.get<glm::vec3>("positions");
    const auto palette = read_palette(in, "palette");
    std::vector<glm::vec3> posed;
    for (const auto& corners : in.get<std::array<std::uint32_t, 3>>("corners")) {
        const auto triangle = skin_linear_triangle(corners, {weights, rest}, palette);
        if (!triangle) return triangle.error();
        posed.insert(posed.end(), triangle->begin(), triangle->end());
    }
    return buffers{{"positions", posed}};
}

}  // namespace

handlers::mapped_type at_level(vector_level widest, reply (*answer)(const buffers&, vector_level)) {
    return [=](const buffers& in) -> reply {
        reply skinned = answer(in, widest);
        if (skinned.outcome != reply::kind::ok || !in.raw("positions").empty()) return skinned;
        // The headers take an empty output as not asked for, so without vertices they check none of these.
        const std::string palette = in.has("bones") ? "bones" : "palette";
        const std::size_t previous = in.raw("previous_" + palette).size();
        if (in.raw("normals").empty() && in.raw("tangents").empty() &&
            (previous == 0 || previous == in.raw(palette).size()))
            return skinned;
        return status{errc::size_mismatch};
    };
}

handlers skin_reference(vector_level widest) {
    return {{"skin.linear", at_level(widest, answer_linear)},
            {"skin.crowd", at_level(widest, answer_crowd)},
            {"skin.triangle", answer_triangle},
            {"skin.linear_runs", at_level(widest, answer_linear_runs)}};
}

}  // namespace rigcoat::conformance
