#pragma once

#include <rigcoat/skin/passes.hpp>

#include "gpu/compute.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance::compute {

/// The batch table of some whole meshes.
inline std::vector<skin_batch> make_skin_batches(const std::vector<skin_batch>& meshes) {
    std::vector<skin_batch> batches(skin_batch_count(meshes));
    throw_if_failed(write_skin_batches(batches, meshes));
    return batches;
}

/// A skinning request on the device, for the pre-skin passes that take `Buffers`. Every stream and both
/// frames' palettes start at a place of their own past 0, and no stream is tightly packed.
template <class Buffers>
class preskin_request {
public:
    Buffers streams;
    preskin_constants constants;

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

protected:
    explicit preskin_request(device& gpu) : gpu_(gpu) {}

    /// `palette` names the input that holds the matrices or the bones, of `joint_bytes` each.
    template <class Batch>
    void upload(const buffers& in, const std::vector<Batch>& batches, const bytes& weights,
                std::size_t vertices, const std::string& palette, std::size_t joint_bytes) {
        count_ = vertices;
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
        streams = {gpu_.upload(batches),
                   gpu_.upload(weights),
                   gpu_.upload(rest),
                   gpu_.upload(palettes),
                   gpu_.create_buffer(12 * count_),
                   gpu_.create_buffer(bytes_of(preskin_normals, 12)),
                   gpu_.create_buffer(bytes_of(preskin_tangents, 16)),
                   gpu_.create_buffer(bytes_of(preskin_previous_positions, 12))};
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

/// From records. Without a `batches` input the request is one mesh.
struct preskin_job : preskin_request<preskin_buffers<buffer>> {
    preskin_job(device& gpu, const buffers& in, const std::string& palette, std::size_t joint_bytes)
        : preskin_request(gpu) {
        const auto records = static_cast<std::uint32_t>(in.raw("weights").size() / 10);
        const auto batches = in.has("batches") ? in.get<skin_batch>("batches")
                                               : make_skin_batches({{.vertex_count = records}});
        std::size_t vertices = 0;
        for (const skin_batch& batch : batches) vertices += batch.vertex_count;
        upload(in, batches, in.raw("weights"), vertices, palette, joint_bytes);
    }
};

}  // namespace rigcoat::conformance::compute
