#include "characters/gltf/accessors.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "characters/gltf/compression.hpp"
#include "characters/gltf/files.hpp"

namespace rigcoat::conformance::gltf {
namespace {

struct component_format {
    std::size_t bytes;
    double one;  ///< what stands for 1 when normalised
    double (*load)(const char*);
};

template <class Stored>
component_format format_for() {
    const auto load = [](const char* bytes) {
        Stored number{};
        std::memcpy(&number, bytes, sizeof number);
        return static_cast<double>(number);
    };
    return {sizeof(Stored), static_cast<double>(std::numeric_limits<Stored>::max()), load};
}

component_format format_of(std::size_t component) {
    if (component == int8) return format_for<std::int8_t>();
    if (component == uint8) return format_for<std::uint8_t>();
    if (component == int16) return format_for<std::int16_t>();
    if (component == uint16) return format_for<std::uint16_t>();
    if (component == uint32) return format_for<std::uint32_t>();
    if (component == float32) return format_for<float>();
    refuse("glTF has no component type ", component);
}

/// How a view is compressed. It is missing if the view is plain, or has a plain copy to fall back on.
json meshopt_of(const json& view) {
    const json newer = view["extensions"]["KHR_meshopt_compression"];
    const bool falls_back = newer && !decodes_all_meshopt && view["buffer"].in("buffers")["uri"];
    return newer && !falls_back ? newer : view["extensions"]["EXT_meshopt_compression"];
}

}  // namespace

void accessor_reader::declare(const json& accessor) {
    if (!accessor["bufferView"]) return;
    const json entry = accessor["bufferView"].in("bufferViews"), packed = meshopt_of(entry);
    if (!declared_views_.insert(entry.index()).second) return;
    const auto add = [&](std::size_t bytes) {
        declared_bytes_ += std::min(bytes, options_.limits.buffer_bytes + 1);
    };
    if (packed) add(packed["count"].count() * packed["byteStride"].count());
    const json buffer = (packed ? packed : entry)["buffer"].in("buffers");
    const std::string_view uri = buffer["uri"].text("");
    if (!declared_buffers_.insert(buffer.index()).second || uri.empty() || is_data_uri(uri) || !folder_)
        return;
    // A file that is missing or too large is never read, and is a flaw in whatever uses it.
    std::error_code missing;
    const auto size =
        std::filesystem::file_size(resolve_uri(uri, *folder_, options_.allow_outside_files), missing);
    if (!missing && size <= options_.limits.file_bytes) add(static_cast<std::size_t>(size));
}

template <class Fetch>
std::string_view accessor_reader::once(std::map<std::size_t, fetched>& known, std::size_t index,
                                       Fetch fetch) {
    const bool is_new = !known.contains(index);
    fetched& found = known[index];
    if (is_new) found.flaw = flaw_in([&] { found.bytes = fetch(); });
    if (!found.flaw.empty()) refuse(found.flaw);
    return found.bytes;
}

std::string accessor_reader::fetch_uri(std::string_view uri) {
    if (is_data_uri(uri)) return decode_data_uri(uri);
    return within(in_quotes(uri), [&] {
        if (!folder_) refuse("a model in memory cannot refer to a file");
        std::string bytes = read_model_file(resolve_uri(uri, *folder_, options_.allow_outside_files),
                                            options_.limits.file_bytes);
        bytes_.spend(bytes.size());
        return bytes;
    });
}

std::string_view accessor_reader::slice(const json& range) {
    const json buffer = range["buffer"].in("buffers");
    const std::size_t offset = range["byteOffset"].count(0), length = range["byteLength"].count();
    return within("buffer " + std::to_string(buffer.index()), [&] {
        const std::string_view uri = buffer["uri"].text("");
        if (uri.empty() && (buffer.index() != 0 || glb_chunk_.empty()))
            refuse("it has neither a URI nor a GLB chunk");
        const std::string_view bytes =
            uri.empty() ? glb_chunk_ : once(buffers_, buffer.index(), [&] { return fetch_uri(uri); });
        const std::size_t size = buffer["byteLength"].count();
        if (bytes.size() < size) {
            refuse(uri.empty() || is_data_uri(uri) ? "it" : in_quotes(uri), " is truncated: it has ",
                   bytes.size(), " of its ", size, " bytes");
        }
        if (offset + length > size)
            refuse("a buffer view ends at byte ", offset + length, ", past its ", size);
        return bytes.substr(offset, length);
    });
}

std::string_view accessor_reader::view(const json& entry) {
    const json packed = meshopt_of(entry);
    if (!packed) return slice(entry);
    return once(decoded_views_, entry.index(), [&] {
        bytes_.spend(packed["count"].count() * packed["byteStride"].count() + packed["byteLength"].count());
        return decode_meshopt(slice(packed), packed);
    });
}

std::vector<double> accessor_reader::unpack(const json& place, std::size_t count, std::size_t width,
                                            std::size_t component) {
    const component_format format = format_of(component);
    if (count == 0) return {};
    const json entry = place["bufferView"].in("bufferViews");
    const std::size_t size = width * format.bytes, offset = place["byteOffset"].count(0);
    const std::size_t given_stride = entry["byteStride"].count(0),
                      stride = given_stride == 0 ? size : given_stride;
    if (stride < size) refuse("its elements of ", size, " bytes overlap at a stride of ", stride);
    const std::string_view bytes = view(entry);
    if (offset + (count - 1) * stride + size > bytes.size())
        refuse("its count of ", count, " runs past the ", bytes.size(), " bytes of buffer view ",
               entry.index());
    std::vector<double> numbers(count * width);
    for (std::size_t element = 0; element < count; ++element) {
        const char* first = bytes.data() + offset + element * stride;
        for (std::size_t n = 0; n < width; ++n)
            numbers[element * width + n] = format.load(first + n * format.bytes);
    }
    return numbers;
}

std::vector<double> accessor_reader::stored(const json& accessor, std::size_t width,
                                            std::optional<std::vector<double>> decoded) {
    return within("accessor " + std::to_string(accessor.index()), [&] {
        const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
        if (accessor["type"].text() != type) refuse("its type must be ", type);
        const std::size_t component = accessor["componentType"].count();
        const std::size_t count = decoded ? decoded->size() / width : accessor["count"].count();
        std::vector<double> numbers = decoded                  ? *std::move(decoded)
                                      : accessor["bufferView"] ? unpack(accessor, count, width, component)
                                                               : std::vector<double>(count * width);
        const json sparse = accessor["sparse"];
        const std::size_t changed = sparse ? sparse["count"].count() : 0;
        if (changed == 0) return numbers;
        if (changed > count) refuse("it has ", changed, " sparse elements, but only ", count, " in all");
        const auto places = unpack(sparse["indices"], changed, 1, sparse["indices"]["componentType"].count());
        const auto changes = unpack(sparse["values"], changed, width, component);
        for (std::size_t n = 0; n < changed; ++n) {
            const bool in_range = places[n] >= 0 && places[n] < static_cast<double>(count);
            if (!in_range) refuse("sparse index ", n, " is past its ", count, " elements");
            std::copy_n(&changes[n * width], width, &numbers[static_cast<std::size_t>(places[n]) * width]);
        }
        return numbers;
    });
}

std::vector<double> accessor_reader::values(const json& accessor, std::size_t width,
                                            std::optional<std::vector<double>> decoded) {
    std::vector<double> numbers = stored(accessor, width, std::move(decoded));
    const std::size_t component = accessor["componentType"].count();
    if (component == float32 || !accessor["normalized"].flag(false)) return numbers;
    const double one = format_of(component).one;
    for (double& number : numbers) number = std::max(number / one, -1.0);
    return numbers;
}

}  // namespace rigcoat::conformance::gltf
