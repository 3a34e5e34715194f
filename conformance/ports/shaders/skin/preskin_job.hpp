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

/// A skinning request's streams on the device, for any pre-skin pass. Without a `batches` input it is one
/// mesh.
class preskin_job {
public:
    preskin_buffers<buffer> streams;
    preskin_constants constants;

    /// `palette` names the input that holds the matrices or the bones.
    preskin_job(device& gpu, const buffers& in, const std::string& palette) : gpu_(gpu) {
        const bool with_previous = !in.raw("previous_" + palette).empty();
        const auto records = static_cast<std::uint32_t>(in.raw("weights").size() / 10);
        const auto batches = in.has("batches") ? in.get<skin_batch>("batches")
                                               : make_skin_batches({{.vertex_count = records}});
        for (const skin_batch& batch : batches) count_ += batch.vertex_count;
        constants = {.batch_count = static_cast<std::uint32_t>(batches.size()),
                     .streams = (in.raw("normals").empty() ? 0 : preskin_normals) |
                                (in.raw("tangents").empty() ? 0 : preskin_tangents) |
                                (with_previous ? preskin_previous_positions : 0),
                     .normals = in.one<normal_rule>("normal_rule")};
        streams = {gpu.upload(batches),
                   gpu.upload(in.raw("weights")),
                   gpu.upload(in.raw("positions")),
                   gpu.upload(in.raw("normals")),
                   gpu.upload(in.raw("tangents")),
                   gpu.create_buffer(12 * count_),
                   gpu.create_buffer(size_of(preskin_normals, 12)),
                   gpu.create_buffer(size_of(preskin_tangents, 16)),
                   gpu.create_buffer(size_of(preskin_previous_positions, 12)),
                   gpu.upload(in.raw(palette)),
                   gpu.upload(in.raw("previous_" + palette))};
    }

    [[nodiscard]] buffers results() const {
        return {{"positions", gpu_.download(streams.positions, 12 * count_)},
                {"normals", gpu_.download(streams.normals, size_of(preskin_normals, 12))},
                {"tangents", gpu_.download(streams.tangents, size_of(preskin_tangents, 16))},
                {"previous_positions",
                 gpu_.download(streams.previous_positions, size_of(preskin_previous_positions, 12))}};
    }

private:
    [[nodiscard]] std::size_t size_of(std::uint32_t stream, std::size_t element_bytes) const {
        return (constants.streams & stream) != 0 ? element_bytes * count_ : 0;
    }

    device& gpu_;
    std::size_t count_ = 0;
};

}  // namespace rigcoat::conformance::compute
