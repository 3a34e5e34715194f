#pragma once

#include <map>
#include <optional>

#include "characters/gltf/document.hpp"
#include "characters/gltf/refusal.hpp"

namespace rigcoat::conformance::gltf {

/// A model's binary data. Nothing is read without its range having been checked.
class accessor_reader {
public:
    /// Without a folder the model may refer to no file.
    accessor_reader(const document& parsed, std::string_view glb_chunk,
                    std::optional<std::filesystem::path> folder, const load_options& options);

    [[nodiscard]] const tinygltf::Model& model() const { return parsed_.model; }
    [[nodiscard]] const tinygltf::Accessor& accessor(int index) const {
        return item(model().accessors, index);
    }

    /// A buffer view's bytes, decompressed. They last as long as the reader.
    std::string_view view(int index);

    /// An accessor's numbers as they are stored, with its sparse ones in place. It must have `width` an
    /// element. The caller has checked its count against a limit.
    std::vector<double> stored(int index, std::size_t width);

    /// The same with normalised integers scaled.
    std::vector<double> values(int index, std::size_t width);

    /// Puts an accessor's sparse elements in place in all its `numbers`, wherever those came from.
    std::vector<double> with_sparse(int index, std::vector<double> numbers, std::size_t width);

private:
    std::string_view buffer(std::size_t index);
    std::string fetch(const buffer_entry& entry);
    std::string_view slice(std::size_t buffer_index, std::size_t offset, std::size_t length);
    std::vector<double> unpack(int view_index, std::size_t offset, std::size_t count, std::size_t width,
                               int component);

    const document& parsed_;
    std::string_view glb_chunk_;
    std::optional<std::filesystem::path> folder_;
    load_options options_;
    allowance bytes_;
    std::map<std::size_t, std::string> buffers_;
    std::map<int, std::string> decoded_views_;
};

/// Scales an accessor's stored numbers, if it says that they are normalised.
void normalise(std::vector<double>& numbers, const tinygltf::Accessor& format);

bool is_unsigned(const tinygltf::Accessor& format);

}  // namespace rigcoat::conformance::gltf
