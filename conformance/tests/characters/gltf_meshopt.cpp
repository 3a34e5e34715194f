// What can be decoded depends on the meshoptimizer that is linked. scripts/meshopt runs these with a current
// one.

#include <meshoptimizer.h>

#include "tests/characters/ribbon.hpp"

namespace rigcoat::conformance::testing {
namespace {

using packed_bytes = std::vector<unsigned char>;

/// Replaces a view by its meshopt encoding, as gltfpack does.
void compress_view(model_file& file, const std::string& extension, std::size_t view,
                   const packed_bytes& packed, nlohmann::json how) {
    const std::size_t stored = file.add_view(packed);
    how.update(file.json["bufferViews"][stored]);
    file.json["bufferViews"][view].update({{"buffer", 1}, {"extensions", {{extension, how}}}});
    file.json["buffers"][1] = {{"byteLength", 1000}};
    file.json["extensionsRequired"] = {extension};
}

packed_bytes six_packed(const void* elements, std::size_t stride, int codec) {
    meshopt_encodeVertexVersion(codec);
    packed_bytes packed(1000);
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), elements, 6, stride));
    return packed;
}

nlohmann::json six_of(std::size_t stride, const char* filter = "NONE") {
    return {{"mode", "ATTRIBUTES"}, {"count", 6}, {"byteStride", stride}, {"filter", filter}};
}

TEST_CASE("meshopt data is decoded under either extension's name", "[gltf][meshopt]") {
    const std::string extension = GENERATE("EXT_meshopt_compression", "KHR_meshopt_compression");
    model_file file;
    const mesh plain = file.load().meshes[0];
    compress_view(file, extension, model_file::positions, six_packed(plain.positions.data(), 12, 0),
                  six_of(12));
    packed_bytes packed(1000);
    packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), plain.indices.data(), 12));
    compress_view(file, extension, model_file::indices, packed,
                  {{"mode", "TRIANGLES"}, {"count", 12}, {"byteStride", 2}});
    // No version has to decode a view that is never read.
    file.attribute("COLOR_0") = file.add("VEC4", packed_bytes(24), true);
    compress_view(file, extension, file.json["bufferViews"].size() - 1, {0xA1, 0, 0, 0}, six_of(4, "COLOR"));
    check_is_ribbon(file.load());

    compress_view(file, extension, 0, {1, 2, 3, 4}, six_of(12));
    CHECK_THROWS_WITH(file.load(), says("meshopt data is corrupt"));
    compress_view(file, extension, 0, {1, 2, 3, 4}, six_of(12, "COLOR"));
    CHECK_THROWS_WITH(file.load(), says("meshopt has no mode"));
}

#if MESHOPTIMIZER_VERSION >= 250
TEST_CASE("the second vertex codec and the colour filter are decoded", "[gltf][meshopt]") {
    model_file file;
    const mesh plain = file.load().meshes[0];
    const packed_bytes positions = six_packed(plain.positions.data(), 12, 1);
    REQUIRE(positions[0] == 0xA1);
    compress_view(file, "KHR_meshopt_compression", model_file::positions, positions, six_of(12));
    check_is_ribbon(file.load());

    // Colours are never read, so the weights stand in for them.
    std::vector<std::uint16_t> filtered(24);
    meshopt_encodeFilterColor(filtered.data(), 6, 8, 16, plain.source.values.data());
    file.attribute("WEIGHTS_0") = file.add("VEC4", filtered, true);
    compress_view(file, "KHR_meshopt_compression", file.json["bufferViews"].size() - 1,
                  six_packed(filtered.data(), 8, 1), six_of(8, "COLOR"));
    const std::vector<float> weights = file.load().meshes[0].source.values;
    for (std::size_t n = 0; n < 24; ++n)
        CHECK(weights.at(n) == Approx(65535 * plain.source.values[n]).margin(3));
}
#else
TEST_CASE("data that is too new for the library is refused with the remedy", "[gltf][meshopt]") {
    model_file file;
    const auto remedy =
        says("rebuild with meshoptimizer 0.25 or later, or pack the model with `gltfpack -cc`");
    SECTION("the second vertex codec") {
        compress_view(file, "KHR_meshopt_compression", model_file::positions, packed_bytes(64, 0xA1),
                      six_of(12));
        CHECK_THROWS_WITH(file.load(), remedy);
        file.json["bufferViews"][0]["buffer"] = 2;  // a plain copy to fall back on, as `gltfpack -cf` writes
        file.json["buffers"][2] = {{"byteLength", 72}, {"uri", "plain.bin"}};
        model_folder folder;
        folder.save("plain.bin", file.binary);
        check_is_ribbon(load_character(folder.save("model.glb", file.glb())));
    }
    SECTION("the colour filter") {
        compress_view(file, "KHR_meshopt_compression", model_file::joints,
                      six_packed(packed_bytes(24).data(), 4, 0), six_of(4, "COLOR"));
        CHECK_THROWS_WITH(file.load(), remedy);
    }
}
#endif

}  // namespace
}  // namespace rigcoat::conformance::testing
