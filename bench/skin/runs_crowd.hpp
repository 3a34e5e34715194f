#pragma once

#include <rigcoat/cor/offset.hpp>
#include <rigcoat/weights/encode_runs.hpp>
#include <rigcoat/weights/remap.hpp>

#include "gpu/skin.hpp"
#include "skin/preskin_crowd.hpp"

namespace rigcoat::conformance {

/// The same crowd, with each copy of its mesh stored by runs. The rest streams follow one another.
struct runs_crowd {
    preskin_runs_buffers<vulkan::buffer> streams;
    preskin_runs_constants constants;

    /// `offsets` are for the mesh in its own order, or empty.
    explicit runs_crowd(const preskin_crowd& crowd, const std::vector<cor_offset>& offsets = {}) {
        const encoded_runs encoded = value_or_throw(encode_weight_runs(crowd.part.weights));
        const weight_runs runs = encoded.words;
        const auto size = static_cast<std::uint32_t>(runs.size()),
                   joints = static_cast<std::uint32_t>(crowd.palette.size());
        std::vector<std::uint32_t> words;
        std::vector<worn_runs> worn;
        for (std::uint32_t avatar = 0; avatar < crowd.avatars; ++avatar) {
            for (std::uint32_t done = 0; done < preskin_crowd::each; done += size) {
                // A last, partial copy takes the end of the runs, whose vertices have the most influences.
                const std::uint32_t count = std::min(size, preskin_crowd::each - done);
                const std::uint32_t first = avatar * preskin_crowd::each + done;
                worn.push_back({runs.subview(size - count, count), static_cast<std::uint32_t>(words.size()),
                                first, first, avatar * joints});
                words.insert(words.end(), encoded.words.begin(), encoded.words.end());
            }
        }
        bytes rest;
        const auto add_stream = [&]<class T>(std::vector<T> elements) {
            const rest_stream place{static_cast<std::uint32_t>(rest.size()), detail::stored_size<T>};
            if (elements.empty()) return place;
            throw_if_failed(remap_vertices(elements, encoded.remap));
            const bytes one = to_bytes(elements);
            for (const worn_runs& copy : worn)
                rest.insert(rest.end(),
                            one.end() - static_cast<std::ptrdiff_t>(copy.runs.size() * place.stride_bytes),
                            one.end());
            return place;
        };
        const auto batches = compute::make_run_batches(worn);
        constants = {.batch_count = static_cast<std::uint32_t>(batches.size()),
                     .previous_palettes_start = 0,
                     .rest_positions = add_stream(crowd.part.positions),
                     .rest_normals = add_stream(crowd.part.normals),
                     .rest_tangents = add_stream(crowd.part.tangents),
                     .rest_offsets = add_stream(offsets)};
        const auto& same = crowd.streams;
        streams = {crowd.gpu.upload(batches),
                   crowd.gpu.upload(words),
                   crowd.gpu.upload(rest),
                   same.palettes,
                   same.positions,
                   same.normals,
                   same.tangents,
                   same.previous_positions};
    }

    /// That of a crowd, without offsets, made once.
    static const runs_crowd& of(const preskin_crowd& crowd) {
        static std::map<std::uint32_t, runs_crowd> crowds;
        return crowds.try_emplace(crowd.avatars, crowd).first->second;
    }

    static void time(benchmark::State& state, const result<pass_dispatch<vulkan::buffer>>& pass) {
        if (!pass) return state.SkipWithError(pass.error().message);
        time_on_gpu(state, [&](vulkan::commands& record) { record.dispatch(*pass); });
    }
};

}  // namespace rigcoat::conformance
