#include "characters/gltf/compression.hpp"

#include <cmath>

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "characters/gltf/refusal.hpp"
#include "characters/hierarchy.hpp"

namespace rigcoat::conformance::gltf {

std::size_t count_in(const tinygltf::Value& extension, const char* key) {
    return extension.Has(key) ? static_cast<std::size_t>(extension.Get(key).GetNumberAsInt()) : 0;
}

std::string decode_meshopt(std::string_view packed, const tinygltf::Value& extension) {
    const std::size_t count = count_in(extension, "count");
    const std::size_t stride = count_in(extension, "byteStride");
    const std::string mode = extension.Get("mode").Get<std::string>();
    const std::string filter = extension.Has("filter") ? extension.Get("filter").Get<std::string>() : "NONE";

    // The library asserts these rules, and does not report them.
    const bool vertices = mode == "ATTRIBUTES" && stride % 4 == 0 && stride >= 4 && stride <= 256;
    const bool indices =
        (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
    const bool filter_fits = filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                             (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8));
    if (count == 0 || !(filter == "NONE" ? vertices || indices : vertices && filter_fits)) {
        refuse("meshopt has no mode ", in_quotes(mode), " with filter ", in_quotes(filter), " for ", count,
               " elements of ", stride, " bytes");
    }

    std::string bytes(count * stride, '\0');
    auto* decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    const std::vector<unsigned char> source(packed.begin(), packed.end());
    if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0) {
        refuse("its meshopt data is corrupt, or of a newer version");
    }
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

draco_primitive::draco_primitive(std::string_view packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) refuse("its Draco data is corrupt: ", decoded.status().error_msg_string());
    mesh_ = std::move(decoded).value();
}

std::size_t draco_primitive::vertex_count() const {
    return mesh_->num_points();
}

std::vector<double> draco_primitive::indices() const {
    std::vector<double> list;
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh_->face(face)) list.push_back(corner.value());
    }
    return list;
}

std::vector<double> draco_primitive::attribute(std::size_t id, std::size_t width) const {
    const draco::PointAttribute* stored = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
    if (stored == nullptr || static_cast<std::size_t>(stored->num_components()) != width) {
        refuse("its Draco data has no attribute ", id, " of ", width, " components");
    }
    // The accessor says whether integers are normalised, so undo it where Draco has a flag of its own.
    const int bits = 8 * draco::DataTypeLength(stored->data_type());
    const bool is_signed = stored->data_type() == draco::DT_INT8 || stored->data_type() == draco::DT_INT16;
    const bool scaled = stored->normalized() && draco::IsDataTypeIntegral(stored->data_type());
    const double largest = std::ldexp(1.0, is_signed ? bits - 1 : bits) - 1;

    std::vector<double> numbers(vertex_count() * width);
    for (std::uint32_t vertex = 0; vertex < vertex_count(); ++vertex) {
        const draco::AttributeValueIndex at = stored->mapped_index(draco::PointIndex(vertex));
        if (at.value() >= stored->size() || !stored->ConvertValue(at, &numbers[vertex * width])) {
            refuse("its Draco data is corrupt at vertex ", vertex);
        }
    }
    if (scaled) {
        for (double& number : numbers) number = std::round(number * largest);
    }
    return numbers;
}

}  // namespace rigcoat::conformance::gltf
