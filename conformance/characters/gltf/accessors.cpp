#include "characters/gltf/accessors.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "characters/gltf/compression.hpp"
#include "characters/gltf/files.hpp"
#include "characters/hierarchy.hpp"

namespace rigcoat::conformance::gltf {
namespace {

template <class Stored>
double load_number(const char* bytes) {
    Stored number{};
    std::memcpy(&number, bytes, sizeof number);
    return static_cast<double>(number);
}

struct component_format {
    std::size_t bytes;
    double one;  ///< what stands for 1 when normalised
    double (*load)(const char*);
};

component_format format_of(int component) {
    switch (component) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return {1, 127, load_number<std::int8_t>};
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return {1, 255, load_number<std::uint8_t>};
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return {2, 32767, load_number<std::int16_t>};
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return {2, 65535, load_number<std::uint16_t>};
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return {4, 4294967295, load_number<std::uint32_t>};
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return {4, 1, load_number<float>};
        default:
            refuse("glTF has no component type ", component);
    }
}

bool is_own_file(const buffer_entry& entry) {
    return !entry.uri.empty() && !is_data_uri(entry.uri);
}

/// Adds up the files and the decompressed views that the accessors declare, before any of them is fetched.
void check_declared_bytes(const document& parsed, allowance bytes) {
    std::set<int> views;
    for (const tinygltf::Accessor& entry : parsed.model.accessors) {
        if (entry.bufferView >= 0) views.insert(entry.bufferView);
    }
    std::set<std::size_t> buffers;
    for (const int index : views) {
        const tinygltf::BufferView& entry = item(parsed.model.bufferViews, index);
        const auto compressed = entry.extensions.find("EXT_meshopt_compression");
        if (compressed == entry.extensions.end()) {
            buffers.insert(static_cast<std::size_t>(entry.buffer));
        } else {
            bytes.spend(count_in(compressed->second, "count") * count_in(compressed->second, "byteStride"));
            buffers.insert(count_in(compressed->second, "buffer"));
        }
    }
    for (const std::size_t index : buffers) {
        if (is_own_file(parsed.buffers.at(index))) bytes.spend(parsed.buffers[index].length);
    }
}

}  // namespace

accessor_reader::accessor_reader(const document& parsed, std::string_view glb_chunk,
                                 std::optional<std::filesystem::path> folder, const load_options& options)
    : parsed_(parsed),
      glb_chunk_(glb_chunk),
      folder_(std::move(folder)),
      options_(options),
      bytes_(options.limits.buffer_bytes, "bytes of buffers") {
    check_declared_bytes(parsed, bytes_);
}

std::string accessor_reader::fetch(const buffer_entry& entry) {
    if (!is_own_file(entry)) return decode_data_uri(entry.whole_uri());
    return within(in_quotes(entry.uri), [&] {
        if (!folder_) refuse("a model in memory cannot refer to a file");
        std::string bytes = read_model_file(resolve_uri(entry.uri, *folder_, options_.allow_outside_files),
                                            options_.limits.file_bytes);
        bytes_.spend(bytes.size());
        return bytes;
    });
}

std::string_view accessor_reader::buffer(std::size_t index) {
    return within("buffer " + std::to_string(index), [&] {
        if (index >= parsed_.buffers.size()) refuse("the file does not define it");
        const buffer_entry& entry = parsed_.buffers[index];
        if (entry.uri.empty() && (index != 0 || glb_chunk_.empty()))
            refuse("it has neither a URI nor a GLB chunk");
        if (!entry.uri.empty() && !buffers_.contains(index)) buffers_.emplace(index, fetch(entry));
        const std::string_view bytes = entry.uri.empty() ? glb_chunk_ : buffers_[index];
        if (bytes.size() < entry.length) {
            refuse(is_own_file(entry) ? in_quotes(entry.uri) : "it", " is truncated: it has ", bytes.size(),
                   " of its ", entry.length, " bytes");
        }
        return bytes.substr(0, entry.length);
    });
}

std::string_view accessor_reader::slice(std::size_t buffer_index, std::size_t offset, std::size_t length) {
    const std::string_view bytes = buffer(buffer_index);
    if (offset + length > bytes.size()) {
        refuse("a buffer view ends at byte ", offset + length, ", past the ", bytes.size(), " of buffer ",
               buffer_index);
    }
    return bytes.substr(offset, length);
}

std::string_view accessor_reader::view(int index) {
    const tinygltf::BufferView& entry = item(model().bufferViews, index);
    const auto compressed = entry.extensions.find("EXT_meshopt_compression");
    if (compressed == entry.extensions.end()) {
        return slice(static_cast<std::size_t>(entry.buffer), entry.byteOffset, entry.byteLength);
    }
    if (!decoded_views_.contains(index)) {
        const tinygltf::Value& how = compressed->second;
        bytes_.spend(count_in(how, "count") * count_in(how, "byteStride") + count_in(how, "byteLength"));
        const std::string_view packed =
            slice(count_in(how, "buffer"), count_in(how, "byteOffset"), count_in(how, "byteLength"));
        decoded_views_.emplace(index, decode_meshopt(packed, how));
    }
    return decoded_views_[index];
}

std::vector<double> accessor_reader::unpack(int view_index, std::size_t offset, std::size_t count,
                                            std::size_t width, int component) {
    const component_format format = format_of(component);
    if (view_index < 0 || count == 0) return std::vector<double>(count * width);

    const std::size_t size = width * format.bytes;
    const std::size_t given_stride = item(model().bufferViews, view_index).byteStride;
    const std::size_t stride = given_stride == 0 ? size : given_stride;
    if (stride < size) refuse("its elements of ", size, " bytes overlap at a stride of ", stride);
    const std::string_view bytes = view(view_index);
    if (offset + (count - 1) * stride + size > bytes.size()) {
        refuse("its count of ", count, " runs past the ", bytes.size(), " bytes of buffer view ", view_index);
    }
    std::vector<double> numbers(count * width);
    for (std::size_t element = 0; element < count; ++element) {
        const char* first = bytes.data() + offset + element * stride;
        for (std::size_t n = 0; n < width; ++n)
            numbers[element * width + n] = format.load(first + n * format.bytes);
    }
    return numbers;
}

std::vector<double> accessor_reader::stored(int index, std::size_t width) {
    return within("accessor " + std::to_string(index), [&] {
        const tinygltf::Accessor& entry = accessor(index);
        const int components = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(entry.type));
        if (entry.type == TINYGLTF_TYPE_MAT2 || static_cast<std::size_t>(components) != width) {
            refuse("its type must be ", width == 1    ? "SCALAR"
                                        : width == 16 ? "MAT4"
                                                      : "VEC" + std::to_string(width));
        }
        return with_sparse(
            index, unpack(entry.bufferView, entry.byteOffset, entry.count, width, entry.componentType),
            width);
    });
}

std::vector<double> accessor_reader::with_sparse(int index, std::vector<double> numbers, std::size_t width) {
    const tinygltf::Accessor& entry = accessor(index);
    const auto& sparse = entry.sparse;
    if (!sparse.isSparse) return numbers;

    const auto count = static_cast<std::size_t>(sparse.count);
    if (count > entry.count) refuse("it has ", count, " sparse elements, but only ", entry.count, " in all");
    const std::vector<double> places =
        unpack(sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
               sparse.indices.componentType);
    const std::vector<double> changes =
        unpack(sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count, width,
               entry.componentType);
    for (std::size_t n = 0; n < count; ++n) {
        const bool in_range = places[n] >= 0 && places[n] < static_cast<double>(entry.count);
        if (!in_range) refuse("sparse index ", n, " is past its ", entry.count, " elements");
        std::copy_n(&changes[n * width], width, &numbers[static_cast<std::size_t>(places[n]) * width]);
    }
    return numbers;
}

std::vector<double> accessor_reader::values(int index, std::size_t width) {
    std::vector<double> numbers = stored(index, width);
    normalise(numbers, accessor(index));
    return numbers;
}

void normalise(std::vector<double>& numbers, const tinygltf::Accessor& format) {
    if (!format.normalized || format.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) return;
    const double one = format_of(format.componentType).one;
    for (double& number : numbers) number = std::max(number / one, -1.0);
}

bool is_unsigned(const tinygltf::Accessor& format) {
    return format.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
           format.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           format.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

}  // namespace rigcoat::conformance::gltf
