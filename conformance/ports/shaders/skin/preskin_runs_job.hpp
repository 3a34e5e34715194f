#pragma once

#include <rigcoat/skin/run_passes.hpp>

#include "gpu/compute.hpp"
#include "protocol/weights.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance::compute {

inline std::vector<run_batch> make_run_batches(const std::vector<worn_runs>& meshes) {
    std::vector<run_batch> batches(run_batch_count(meshes));
    throw_if_failed(write_run_batches(batches, meshes));
    return batches;
}

/// A skinning request's runs and streams on the device, for any pre-skin pass from runs. Every stream and
/// both frames' palettes start at a place of their own past 0, and no stream is tightly packed.
class preskin_runs_job {
public:
    preskin_runs_buffers<buffer> streams;
    preskin_runs_constants constants;

    /// `palette` names the input that holds the matrices or the bones, of `joint_bytes` each.
    preskin_runs_job(device& gpu, const buffers& in, const std::string& palette, std::size_t joint_bytes)
        : gpu_(gpu) {
        const auto words = in.get<std::uint32_t>("runs");
        std::vector<worn_runs> worn;
        for (const run_mesh& each : read_run_meshes(in)) {
            worn.push_back(
                {each.runs(words), each.first_word, each.first_input, each.first_output, each.first_joint});
            count_ += worn.back().runs.size();
        }
        const auto batches = make_run_batches(worn);

        bytes palettes(joint_bytes, not_a_number), rest;
        const auto add_palettes = [&](const bytes& more) {
            const std::size_t start = palettes.size() / joint_bytes;
            palettes.insert(palettes.end(), more.begin(), more.end());
            return static_cast<std::uint32_t>(start);
        };
        const bytes& previous = in.raw("previous_" + palette);
        constants = {.batch_count = static_cast<std::uint32_t>(batches.size()),
                     .streams = (in.raw("normals").empty() ? 0 : preskin_normals) |
                                (in.raw("tangents").empty() ? 0 : preskin_tangents) |
                                (previous.empty() ? 0 : preskin_previous_positions),
                     .normals = in.one<normal_rule>("normal_rule"),
                     .palettes_start = add_palettes(in.raw(palette)),
                     .previous_palettes_start = add_palettes(previous),
                     .rest_positions = add_stream(rest, in.raw("positions"), 12, 16),
                     .rest_normals = add_stream(rest, in.raw("normals"), 12, 24),
                     .rest_tangents = add_stream(rest, in.raw("tangents"), 16, 20),
                     .rest_offsets = add_stream(rest, in.has("offsets") ? in.raw("offsets") : bytes{}, 4, 8)};
        streams = {gpu.upload(batches),
                   gpu.upload(words),
                   gpu.upload(rest),
                   gpu.upload(palettes),
                   gpu.create_buffer(12 * count_),
                   gpu.create_buffer(bytes_of(preskin_normals, 12)),
                   gpu.create_buffer(bytes_of(preskin_tangents, 16)),
                   gpu.create_buffer(bytes_of(preskin_previous_positions, 12))};
    }

    /// Runs a pass over these streams, and gives what it wrote.
    [[nodiscard]] buffers results_of(const result<pass_dispatch<buffer>>& pass) const {
        throw_if_failed(pass.error());
        gpu_.submit([&](commands& record) { record.dispatch(*pass); });
        return {{"positions", gpu_.download(streams.positions, 12 * count_)},
                {"normals", gpu_.download(streams.normals, bytes_of(preskin_normals, 12))},
                {"tangents", gpu_.download(streams.tangents, bytes_of(preskin_tangents, 16))},
                {"previous_positions",
                 gpu_.download(streams.previous_positions, bytes_of(preskin_previous_positions, 12))}};
    }

private:
    static constexpr std::uint8_t not_a_number = 0xFF;

    static rest_stream add_stream(bytes& rest, const bytes& elements, std::size_t size,
                                  std::uint32_t stride) {
        const std::size_t first = rest.size() + 4;
        rest.resize(first + elements.size() / size * stride, not_a_number);
        for (std::size_t at = 0; at < elements.size(); ++at)
            rest[first + at / size * stride + at % size] = elements[at];
        return {static_cast<std::uint32_t>(first), stride};
    }

    [[nodiscard]] std::size_t bytes_of(std::uint32_t stream, std::size_t element_bytes) const {
        return (constants.streams & stream) != 0 ? element_bytes * count_ : 0;
    }

    device& gpu_;
    std::size_t count_ = 0;
};

}  // namespace rigcoat::conformance::compute
