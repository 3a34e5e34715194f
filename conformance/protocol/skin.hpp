#pragma once

#include <rigcoat/skin/palette.hpp>
#include <rigcoat/skin/streams.hpp>

#include "protocol/port.hpp"
#include "protocol/weights.hpp"

// The buffers that every skinning operation shares, for the C++ ports.
namespace rigcoat::conformance {

inline std::vector<glm::mat4> read_palette(const buffers& in, const std::string& name) {
    std::vector<glm::mat4> palette;
    for (const matrix_rows& stored : in.get<matrix_rows>(name)) {
        const auto& r = stored.rows;
        const auto column = [&](std::size_t c) {
            return glm::vec4(r[0][c], r[1][c], r[2][c], c == 3 ? 1.0F : 0.0F);
        };
        palette.emplace_back(column(0), column(1), column(2), column(3));
    }
    return palette;
}

/// A request's rest streams, and room for the reply's.
struct skin_request {
    std::vector<packed_weights> weights;
    std::vector<glm::vec3> rest_positions, rest_normals;
    std::vector<glm::vec4> rest_tangents;
    skin_options options;
    std::vector<glm::vec3> positions, normals, previous_positions;
    std::vector<glm::vec4> tangents;

    /// Without `output_count` there is an output for each record.
    skin_request(const buffers& in, bool with_previous, std::size_t output_count = no_index)
        : weights(in.has("weights") ? in.get<packed_weights>("weights") : std::vector<packed_weights>{}),
          rest_positions(in.get<glm::vec3>("positions")),
          rest_normals(in.get<glm::vec3>("normals")),
          rest_tangents(in.get<glm::vec4>("tangents")),
          options{static_cast<normal_rule>(in.one<std::uint32_t>("normal_rule"))},
          positions(output_count == no_index ? weights.size() : output_count),
          normals(rest_normals.empty() ? 0 : positions.size()),
          previous_positions(with_previous ? positions.size() : 0),
          tangents(rest_tangents.empty() ? 0 : positions.size()) {}

    [[nodiscard]] skin_input input() const { return {weights, rest_positions, rest_normals, rest_tangents}; }
    [[nodiscard]] skin_output output() { return {positions, normals, tangents, previous_positions}; }
    [[nodiscard]] buffers results() const {
        return {{"positions", positions},
                {"normals", normals},
                {"tangents", tangents},
                {"previous_positions", previous_positions}};
    }
};

/// Calls `skin(out, in, mesh, options)` for each mesh of a request from runs, and gives the reply.
template <class Skin>
reply skin_run_meshes(const buffers& in, bool with_previous, vector_level widest, Skin skin) {
    const auto words = in.get<std::uint32_t>("runs");
    const auto meshes = read_run_meshes(in);
    const bool crowd = !in.raw("meshes").empty();
    std::size_t total = 0;
    for (const run_mesh& each : meshes) total += each.runs(words).size();
    skin_request job(in, with_previous, crowd ? total : in.get<glm::vec3>("positions").size());
    for (const run_mesh& each : meshes) {
        const weight_runs runs = each.runs(words);
        skin_input rest = crowd ? job.input().subview(each.first_input, runs.size()) : job.input();
        rest.runs = runs;
        const skin_output out = crowd ? job.output().subview(each.first_output, runs.size()) : job.output();
        if (const status done = skin(out, rest, each, skin_options{job.options.normals, widest}); !done)
            return done;
    }
    return job.results();
}

/// What lies from `first` on in a buffer that may be left empty.
template <class T>
std::span<const T> from_element(const std::vector<T>& all, std::size_t first) {
    return std::span(all).subspan(all.empty() ? 0 : first);
}

}  // namespace rigcoat::conformance
