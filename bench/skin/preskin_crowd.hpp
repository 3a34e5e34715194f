#pragma once

#include <algorithm>
#include <map>

#include <rigcoat/cor/offset.hpp>
#include <rigcoat/skin/palette.hpp>

#include "gpu/skin.hpp"
#include "support/gpu.hpp"
#include "support/subjects.hpp"

namespace rigcoat::conformance {

/// Avatars of 100,000 vertices each. None shares its mesh, so nothing is cached.
struct preskin_crowd {
    static constexpr std::uint32_t each = 100000;
    /// What linear skinning reads and writes for a vertex, with positions and normals.
    static constexpr std::size_t vertex_bytes = 10 + 4 * 12;

    static constexpr std::uint32_t every_stream =
        preskin_normals | preskin_tangents | preskin_previous_positions;

    vulkan::device& gpu;
    std::uint32_t avatars;
    mesh part = bench_mesh();
    std::vector<glm::mat4> palette = bench_palette(part);
    preskin_buffers<vulkan::buffer> streams;
    preskin_constants constants;

    preskin_crowd(vulkan::device& device, std::uint32_t count) : gpu(device), avatars(count) {
        std::vector<skin_batch> meshes;
        for (std::uint32_t i = 0; i < avatars; ++i)
            meshes.push_back({i * each, i * each, each, i * static_cast<std::uint32_t>(palette.size())});
        const auto batches = compute::make_skin_batches(meshes);
        const std::size_t stream_bytes = std::size_t{12} * each * avatars;
        constants = {.batch_count = static_cast<std::uint32_t>(batches.size()), .previous_palettes_start = 0};
        streams = {.batches = gpu.upload(batches),
                   .weights = repeated(part.weights),
                   .rest = rest_vertices(constants),
                   .palettes = rows_of(palette),
                   .positions = gpu.create_buffer(stream_bytes),
                   .normals = gpu.create_buffer(stream_bytes),
                   .tangents = gpu.create_buffer(stream_bytes / 12 * 16),
                   .previous_positions = gpu.create_buffer(stream_bytes)};
    }

    /// The rest streams, one after another. Sets their places. `offsets` may be empty.
    [[nodiscard]] vulkan::buffer rest_vertices(preskin_constants& places,
                                               const std::vector<cor_offset>& offsets = {}) const {
        bytes rest;
        const auto add_stream = [&]<class T>(const std::vector<T>& elements) {
            const rest_stream place{static_cast<std::uint32_t>(rest.size()), detail::stored_size<T>};
            if (elements.empty()) return place;
            const bytes all = to_bytes(cycled(elements, each));
            rest.insert(rest.end(), all.begin(), all.end());
            return place;
        };
        places.rest_positions = add_stream(part.positions);
        places.rest_normals = add_stream(part.normals);
        places.rest_tangents = add_stream(part.tangents);
        places.rest_offsets = add_stream(offsets);
        return gpu.upload(rest);
    }

    /// The palette for each avatar.
    [[nodiscard]] vulkan::buffer rows_of(const std::vector<glm::mat4>& matrices) const {
        std::vector<matrix_rows> rows(matrices.size());
        std::transform(matrices.begin(), matrices.end(), rows.begin(), to_matrix_rows);
        return repeated(rows, rows.size());
    }

    /// `per_avatar` elements for each avatar, cycling through those given.
    template <class T>
    [[nodiscard]] std::vector<T> cycled(const std::vector<T>& elements, std::size_t per_avatar) const {
        std::vector<T> all(avatars * per_avatar);
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = elements[i % per_avatar % elements.size()];
        return all;
    }

    template <class T>
    [[nodiscard]] vulkan::buffer repeated(const std::vector<T>& elements,
                                          std::size_t per_avatar = each) const {
        return gpu.upload(cycled(elements, per_avatar));
    }

    void time(benchmark::State& state, std::size_t bytes_per_vertex,
              const result<pass_dispatch<vulkan::buffer>>& pass) const {
        if (!pass) return state.SkipWithError(pass.error().message);
        time(state, bytes_per_vertex, [&](vulkan::commands& record) { record.dispatch(*pass); });
    }

    void time(benchmark::State& state, std::size_t bytes_per_vertex,
              const std::function<void(vulkan::commands&)>& record) const {
        time_on_gpu(state, record);
        state.SetBytesProcessed(state.iterations() *
                                static_cast<std::int64_t>(bytes_per_vertex * each * avatars));
    }

    /// The crowd of this size, made once. Null, with the benchmark skipped, if there is no device.
    static const preskin_crowd* of(benchmark::State& state, std::uint32_t avatars) {
        vulkan::device* gpu = bench_device(state);
        static std::map<std::uint32_t, preskin_crowd> crowds;
        return gpu == nullptr ? nullptr : &crowds.try_emplace(avatars, *gpu, avatars).first->second;
    }
};

}  // namespace rigcoat::conformance
