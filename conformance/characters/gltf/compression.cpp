#include "characters/gltf/compression.hpp"

#include <cmath>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "characters/gltf/refusal.hpp"

namespace rigcoat::conformance::gltf {

std::string decode_meshopt(std::string_view packed, const json& extension) {
    const std::size_t count = extension["count"].count(), stride = extension["byteStride"].count();
    const std::string_view mode = extension["mode"].text(), filter = extension["filter"].text("NONE");

    // The library asserts these rules, and does not report them.
    const bool vertices = mode == "ATTRIBUTES" && stride % 4 == 0 && stride >= 4 && stride <= 256;
    const bool indices =
        (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
    const bool filter_fits = filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                             ((filter == "OCTAHEDRAL" || filter == "COLOR") && (stride == 4 || stride == 8));
    if (count == 0 || !(filter == "NONE" ? vertices || indices : vertices && filter_fits)) {
        refuse("meshopt has no mode ", in_quotes(mode), " with filter ", in_quotes(filter), " for ", count,
               " elements of ", stride, " bytes");
    }

    std::string bytes(count * stride, '\0');
    auto* decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    const std::vector<unsigned char> source(packed.begin(), packed.end());
    const bool failed = decode(bytes.data(), count, stride, source.data(), source.size()) != 0;
    const bool second_codec = vertices && packed.starts_with('\xA1');
    if (!decodes_all_meshopt && (failed ? second_codec : filter == "COLOR")) {
        refuse(
            "its KHR_meshopt_compression data is too new for this program's meshoptimizer 0.",
            MESHOPTIMIZER_VERSION / 10,
            "; rebuild with meshoptimizer 0.25 or later, or pack the model with `gltfpack -cc`, which writes "
            "EXT_meshopt_compression");
    }
    if (failed) refuse("its meshopt data is corrupt, or of a newer version");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
#if MESHOPTIMIZER_VERSION >= 250
    if (filter == "COLOR") meshopt_decodeFilterColor(bytes.data(), count, stride);
#endif
    return bytes;
}

std::pair<std::size_t, std::size_t> draco_counts(std::string_view packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
        header.version_minor != 2) {
        refuse("its Draco data is corrupt, or not of version 2.2");
    }
    draco::GeometryMetadata metadata;
    std::uint8_t traversal = 0;
    std::uint32_t vertices = 0, triangles = 0;
    const auto count = [&](std::uint32_t& into) { return draco::DecodeVarint(&into, &buffer); };
    const bool read = ((header.flags & METADATA_FLAG_MASK) == 0 ||
                       draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
                      (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
                           ? count(triangles) && count(vertices)
                           : buffer.Decode(&traversal) && count(vertices) && count(triangles));
    if (!read) refuse("its Draco data is truncated");
    return {vertices, triangles};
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

    std::vector<double> numbers(mesh_->num_points() * width);
    for (std::uint32_t vertex = 0; vertex < mesh_->num_points(); ++vertex) {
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
