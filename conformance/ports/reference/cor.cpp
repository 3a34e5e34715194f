#include <rigcoat/cor.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/cor.hpp"
#include "protocol/skin.hpp"

namespace rigcoat::conformance {
namespace {

reply answer_cor_decode(const buffers& in) {
    std::vector<glm::vec3> vectors, from_bgra;
    for (const cor_offset offset : in.get<cor_offset>("offsets")) {
        vectors.push_back(decode_cor_offset(offset));
        from_bgra.push_back(decode_cor_offset(cor_offset_from_bgra(std::bit_cast<std::uint32_t>(offset))));
    }
    return buffers{{"vectors", vectors}, {"from_bgra", from_bgra}};
}

template <cor_encoder Encoder>
reply answer_cor_encode(const buffers& in) {
    std::vector<cor_offset> offsets;
    for (const glm::vec3& vector : in.get<glm::vec3>("vectors")) {
        const auto packed = encode_cor_offset(vector, Encoder);
        if (!packed) return packed.error();
        offsets.push_back(*packed);
    }
    return buffers{{"offsets", offsets}};
}

reply answer_cor_round_trip(const buffers& in) {
    reply encoded = answer_cor_encode<cor_encoder::refined>(in);
    if (encoded.outcome != reply::kind::ok) return encoded;
    return buffers{{"decoded", answer_cor_decode(encoded.outputs).outputs.raw("vectors")}};
}

reply answer_cor_bake(const buffers& in) {
    const auto surface = cor::read_parts(in);
    const auto parts = cor::bake_parts(surface);
    const cor_bake_options options{.shared_palette = cor::shares_palette(in)};
    const auto baked = bake_cor_offsets(parts, options);
    if (!baked) return baked.error();
    const auto field = bake_cor_field(parts, options);
    std::vector<glm::vec3> centres, offsets;
    for (std::size_t p = 0; p < parts.size(); ++p) {
        for (std::size_t i = 0; i < parts[p].positions.size(); ++i) {
            const cor_part& part = parts[p];
            const auto centre = part.runs.empty()
                                    ? field->centre(*to_skeleton_weights(part.weights[i], part.skeleton))
                                    : *field->centre(part.runs[i], part.skeleton);
            centres.emplace_back(centre.value_or(glm::dvec3(0.0)));
            offsets.push_back(decode_cor_offset(baked->offsets[p][i]));
        }
    }
    return buffers{{"centres", centres}, {"offsets", offsets}};
}

template <class Bone>
reply answer_cor_bones(const buffers& in) {
    const auto palette = read_palette(in, "palette");
    std::vector<Bone> bones(palette.size());
    const auto lost = write_cor_bones(bones, palette);
    if (!lost) return lost.error();
    return buffers{{"bones", bones},
                   {"lost", std::array{static_cast<std::uint32_t>(lost->count),
                                       static_cast<std::uint32_t>(lost->first)}}};
}

template <class Bone>
reply answer_cor_skin(const buffers& in, vector_level widest) {
    const auto offsets = in.get<cor_offset>("offsets");
    const auto bones = in.get<Bone>("bones"), previous = in.get<Bone>("previous_bones");
    skin_request job(in, !previous.empty());
    job.options.widest = widest;
    if (const status done = skin_cor(job.output(), job.input(), offsets, bones, previous, job.options); !done)
        return done;
    return job.results();
}

template <class Bone>
reply answer_cor_skin_runs(const buffers& in, vector_level widest) {
    const auto offsets = in.get<cor_offset>("offsets");
    const auto bones = in.get<Bone>("bones"), previous = in.get<Bone>("previous_bones");
    return skin_run_meshes(
        in, !previous.empty(), widest,
        [&](const skin_output& out, const skin_input& rest, const run_mesh& worn,
            const skin_options& options) {
            const std::span<const cor_offset> own = from_element(offsets, worn.first_input);
            return skin_cor(out, rest, in.raw("meshes").empty() ? own : own.first(rest.runs.size()),
                            from_element(bones, worn.first_joint), from_element(previous, worn.first_joint),
                            options);
        });
}

}  // namespace

handlers cor_reference(vector_level widest) {
    return {{"cor.decode", answer_cor_decode},
            {"cor.encode", answer_cor_encode<cor_encoder::canonical>},
            {"cor.encode_refined", answer_cor_encode<cor_encoder::refined>},
            {"cor.round_trip", answer_cor_round_trip},
            {"cor.bake", answer_cor_bake},
            {"cor.bake_runs", answer_cor_bake},
            {"cor.bones", answer_cor_bones<cor_bone>},
            {"cor.sheared_bones", answer_cor_bones<cor_sheared_bone>},
            {"cor.skin", at_level(widest, answer_cor_skin<cor_bone>)},
            {"cor.skin_sheared", at_level(widest, answer_cor_skin<cor_sheared_bone>)},
            {"cor.skin_runs", at_level(widest, answer_cor_skin_runs<cor_bone>)},
            {"cor.skin_sheared_runs", at_level(widest, answer_cor_skin_runs<cor_sheared_bone>)}};
}

}  // namespace rigcoat::conformance
