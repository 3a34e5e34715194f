#pragma once

#include "characters/gltf/json.hpp"
#include "characters/gltf/refusal.hpp"

namespace rigcoat::conformance::gltf {

/// The values of an accessor's componentType.
enum component_type : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

/// A model's binary data, fetched when it is first needed. Nothing is read without its range being checked.
class accessor_reader {
public:
    /// Without a folder the model may refer to no file.
    accessor_reader(std::string_view glb_chunk, std::optional<std::filesystem::path> folder,
                    const load_options& options)
        : glb_chunk_(glb_chunk), folder_(std::move(folder)), options_(options) {}

    /// Adds the file and the decompressed view that an accessor will need to `declared_bytes`.
    void declare(const json& accessor);
    [[nodiscard]] std::size_t declared_bytes() const { return declared_bytes_; }

    /// A buffer view's bytes, decompressed. They last as long as the reader.
    std::string_view view(const json& entry);

    /// An accessor's numbers as they are stored, with its sparse ones in place. It must have `width` an
    /// element, and the caller has checked its count against a limit. `decoded` stands in for its view.
    std::vector<double> stored(const json& accessor, std::size_t width,
                               std::optional<std::vector<double>> decoded = {});

    /// The same with normalised integers scaled.
    std::vector<double> values(const json& accessor, std::size_t width,
                               std::optional<std::vector<double>> decoded = {});

private:
    /// Bytes, or why they could not be had. Either is found once, however many clips ask.
    struct fetched {
        std::string bytes, flaw;
    };
    template <class Fetch>
    static std::string_view once(std::map<std::size_t, fetched>& known, std::size_t index, Fetch fetch);

    std::string fetch_uri(std::string_view uri);
    std::string_view slice(const json& range);
    std::vector<double> unpack(const json& place, std::size_t count, std::size_t width,
                               std::size_t component);

    std::string_view glb_chunk_;
    std::optional<std::filesystem::path> folder_;
    const load_options& options_;
    allowance bytes_{options_.limits.buffer_bytes, "bytes of buffers"};
    std::map<std::size_t, fetched> buffers_, decoded_views_;
    std::set<std::size_t> declared_buffers_, declared_views_;
    std::size_t declared_bytes_ = 0;
};

}  // namespace rigcoat::conformance::gltf
