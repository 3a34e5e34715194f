#include "cor/baked_mesh.hpp"
#include "ports/vulkan/cor/passes.hpp"
#include "ports/vulkan/skin/preskin_job.hpp"
#include "support/gpu.hpp"

namespace rigcoat::conformance {
namespace {

/// Avatars of 100,000 vertices each, with positions and normals. None shares its mesh, so nothing is cached.
struct cor_crowd {
    static constexpr std::uint32_t each = 100000;
    vulkan::preskin_streams streams;
    preskin_constants constants;
    vulkan::buffer matrices, bones, sheared_bones, offsets;

    cor_crowd(vulkan::device& gpu, std::uint32_t avatars) {
        const mesh part = bench_mesh();
        const auto palette = bench_palette(part);
        const auto repeated = [&](const auto& elements, std::size_t per_avatar) {
            std::remove_cvref_t<decltype(elements)> all(avatars * per_avatar);
            for (std::size_t i = 0; i < all.size(); ++i) all[i] = elements[i % per_avatar % elements.size()];
            return gpu.upload(all);
        };
        std::vector<skin_batch> meshes;
        for (std::uint32_t i = 0; i < avatars; ++i)
            meshes.push_back({i * each, i * each, each, i * static_cast<std::uint32_t>(palette.size())});
        const auto batches = vulkan::make_skin_batches(meshes);
        const auto unused = gpu.create_buffer(0);
        const std::size_t stream_bytes = std::size_t{12} * each * avatars;
        streams = {gpu.upload(batches),
                   repeated(part.weights, each),
                   repeated(part.positions, each),
                   repeated(part.normals, each),
                   unused,
                   gpu.create_buffer(stream_bytes),
                   gpu.create_buffer(stream_bytes),
                   unused,
                   unused};
        constants.batch_count = static_cast<std::uint32_t>(batches.size());
        std::vector<matrix_rows> rows(palette.size());
        (void)write_matrix_rows(rows, palette);
        matrices = repeated(rows, rows.size());
        bones = repeated(bench_bones<cor_bone>(palette), rows.size());
        sheared_bones = repeated(bench_bones<cor_sheared_bone>(palette), rows.size());
        offsets = repeated(bench_offsets(part), each);
    }
};

enum class preskin_form : std::uint8_t { linear, three_rows, sheared };

void time_cor_preskin(benchmark::State& state, std::uint32_t avatars, preskin_form form) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    static std::map<std::uint32_t, cor_crowd> crowds;
    const cor_crowd& crowd = crowds.try_emplace(avatars, *gpu, avatars).first->second;
    const bool sheared = form == preskin_form::sheared;
    const vulkan::buffer& bones = sheared ? crowd.sheared_bones : crowd.bones;
    time_on_gpu(state, [&](vulkan::commands& record) {
        if (form == preskin_form::linear)
            return record_preskin(record, crowd.streams, crowd.matrices, crowd.matrices, crowd.constants);
        record_cor_preskin(record, crowd.streams, {bones, bones, crowd.offsets, sheared}, crowd.constants);
    });
    state.SetBytesProcessed(state.iterations() * avatars * cor_crowd::each *
                            (form == preskin_form::linear ? 58 : 62));
}

BENCHMARK_CAPTURE(time_cor_preskin, , 62, preskin_form::linear)
    ->Name("gpu/cor/linear_baseline")
    ->UseManualTime();
BENCHMARK_CAPTURE(time_cor_preskin, , 62, preskin_form::three_rows)
    ->Name("gpu/cor/preskin")
    ->UseManualTime();
BENCHMARK_CAPTURE(time_cor_preskin, , 6, preskin_form::three_rows)
    ->Name("gpu/cor/preskin_tenth")
    ->UseManualTime();
BENCHMARK_CAPTURE(time_cor_preskin, , 62, preskin_form::sheared)
    ->Name("gpu/cor/preskin_sheared")
    ->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
