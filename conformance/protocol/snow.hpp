#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <rigcoat/snow/field.hpp>

#include "protocol/buffers.hpp"

// The elements of snow's buffers that the library has no type for, and their way to and from whole maps.
namespace rigcoat::conformance {

/// A rectangle of a map's texels.
struct snow_window {
    int i = 0, j = 0, width = 0, height = 0;

    [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(width * height); }
    /// The column and row of the window's element k.
    [[nodiscard]] int column(std::size_t k) const { return i + static_cast<int>(k) % width; }
    [[nodiscard]] int row(std::size_t k) const { return j + static_cast<int>(k) / width; }
    /// Element k's place in the whole map.
    [[nodiscard]] std::size_t in_map(std::size_t k, shelter_grid grid) const {
        return static_cast<std::size_t>(row(k)) * grid.size + static_cast<std::size_t>(column(k));
    }

    template <class T>
    [[nodiscard]] std::vector<T> paste(const std::vector<T>& part, shelter_grid grid) const {
        std::vector<T> whole(std::size_t{grid.size} * grid.size);
        for (std::size_t k = 0; k < count(); ++k) whole.at(in_map(k, grid)) = part.at(k);
        return whole;
    }

    template <class T>
    [[nodiscard]] std::vector<T> cut(const std::vector<T>& whole, shelter_grid grid) const {
        std::vector<T> part(count());
        for (std::size_t k = 0; k < count(); ++k) part[k] = whole.at(in_map(k, grid));
        return part;
    }
};

/// One element of `snow.clock`'s frames.
struct snow_clock_frame {
    std::uint32_t time_low = 0, time_high = 0;
    float snowfall = 1, open_sky = 1;
    std::array<float, 3> position{};
    std::uint32_t indoors = 0, teleported = 0;
    float thaw = 0;

    [[nodiscard]] std::uint64_t time() const { return std::uint64_t{time_high} << 32 | time_low; }
};

using stored_ledger = std::array<std::uint32_t, 6>;

inline stored_ledger store_ledger(const snow_ledger& ledger) {
    const auto low = [](std::uint64_t entry) { return static_cast<std::uint32_t>(entry); };
    return {low(ledger.deposited), low(ledger.melted),  low(ledger.shed),
            low(ledger.spilled),   low(ledger.rebased), low(ledger.cleared)};
}

/// A field that owns its memory.
struct snow_store {
    shelter_grid grid{};
    std::vector<shelter_texel> texels = std::vector<shelter_texel>(grid.texel_count());
    std::vector<snow_support> support = std::vector<snow_support>(grid.texel_count());

    [[nodiscard]] snow_field field() { return {grid, texels, support}; }
    friend bool operator==(const snow_store&, const snow_store&) = default;
};

/// A request's field and raster as whole maps, from whichever of the buffers it has.
struct snow_request {
    snow_window window;
    snow_store store;
    std::vector<std::uint32_t> raster;

    explicit snow_request(const buffers& in)
        : window(in.one<snow_window>("window")), store{in.one<shelter_grid>("grid")} {
        const shelter_grid grid = store.grid;
        if (in.has("state")) store.texels = window.paste(in.get<shelter_texel>("state"), grid);
        if (in.has("support")) store.support = window.paste(in.get<snow_support>("support"), grid);
        if (in.has("caps")) {
            const auto caps = in.get<std::uint16_t>("caps");
            for (std::size_t k = 0; k < window.count(); ++k)
                store.support.at(window.in_map(k, grid)).cap = caps.at(k);
        }
        std::vector<std::uint32_t> words(window.count());
        if (in.has("scratch")) words = in.get<std::uint32_t>("scratch");
        if (in.has("heights")) {
            const auto heights = in.get<std::uint16_t>("heights");
            for (std::size_t k = 0; k < words.size(); ++k) words[k] = std::uint32_t{heights.at(k)} << 16;
        }
        raster = window.paste(words, grid);
    }

    [[nodiscard]] std::vector<shelter_texel> state() const { return window.cut(store.texels, store.grid); }
    [[nodiscard]] std::vector<snow_support> support() const { return window.cut(store.support, store.grid); }
    [[nodiscard]] std::vector<std::uint16_t> caps() const {
        std::vector<std::uint16_t> all;
        for (const snow_support& each : support()) all.push_back(each.cap);
        return all;
    }
};

}  // namespace rigcoat::conformance
