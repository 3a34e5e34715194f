// A model that cannot be read gets one line that names the file and the cause.

#ifdef __linux__
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "tests/characters/model_file.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {
namespace {

std::string refusal_of(const std::filesystem::path& file, const load_options& options = {}) {
    try {
        load_character(file, options);
    } catch (const std::runtime_error& failure) {
        return failure.what();
    }
    return "it loaded";
}

void check_refused(const std::filesystem::path& file, const std::string& cause,
                   const load_options& options = {}) {
    CHECK_THAT(refusal_of(file, options),
               Catch::Matchers::StartsWith(file.string() + ": ") && says(cause) && !says("\n"));
}

/// The ribbon with one member of its JSON replaced.
model_file ribbon_with(const std::string& pointer, const nlohmann::json& value) {
    return model_file().with(pointer, value);
}

TEST_CASE("files that are not glTF 2 are named for what they are", "[gltf]") {
    model_folder folder;
    const std::vector<std::pair<std::string, std::string>> contents_and_causes{
        {"", "empty"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"},
        {"Kaydara FBX Binary  ", "FBX"},
        {"; FBX 7.4.0 project file", "FBX"},
        {"\n<!DOCTYPE html>", "web page"},
        {"v 0 0 0\n", "not a glTF file"},
        {R"({"name": "package"})", "not glTF"},
        {R"({"asset": {"version": "1.0"}, "nodes": {}})", "only glTF 2"},
        {"{\n\"asset\": {},,}", "line 2"},
        {R"({"asset": 1e999})", "JSON is broken"}};
    for (const auto& [content, cause] : contents_and_causes)
        check_refused(folder.save("model.glb", content), cause);
    check_refused(folder.path("absent.glb"), "no such file");
    check_refused(folder.path(""), "folder");
}

TEST_CASE("the commands exit with 2 and one message for a broken model", "[gltf]") {
    model_folder folder;
    const std::vector<std::pair<std::string, std::string>> contents_and_causes{
        {model_file().glb().substr(0, 900), "truncated"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {ribbon_with("/accessors/0/count", 7).glb(), "runs past"},
        {ribbon_with("/accessors/4/bufferView", 0).glb(), "past its 6 vertices"},
        {ribbon_with("/nodes/2/children", {1}).glb(), "node 1 is its own ancestor"},
        {model_file().gltf("absent.bin"), "\"absent.bin\": there is no such file"},
        {ribbon_with("/nodes/0/skin", nullptr).glb(), "none of its meshes has a skin"},
        {"Kaydara FBX Binary  ", "an FBX file"}};
    for (const auto& [content, cause] : contents_and_causes) {
        const std::string model = folder.save("50% é.glb", content).string();
        for (const command_result& run :
             {run_rigcoat({"inspect", model, "--out", folder.path("out").string()}),
              run_rigcoat({"conform", "--model", model})}) {
            CHECK(run.status == 2);
            CHECK_THAT(run.err, says(model + ": ") && says(cause));
            CHECK(std::ranges::count(run.err, '\n') == 1);
        }
    }
    CHECK_FALSE(std::filesystem::exists(folder.path("out")));
}

TEST_CASE("a file that is cut short anywhere is refused as truncated", "[gltf]") {
    const model_file file;
    const std::string glb = file.glb();
    for (std::size_t size = 4; size < glb.size(); ++size) {
        REQUIRE_THROWS_WITH(parse_character(glb.substr(0, size)), says("truncated"));
    }
    const std::string text = file.gltf("data.bin");
    for (std::size_t size = 1; size < text.size(); size += 3) {
        CAPTURE(size);
        REQUIRE_THROWS_WITH(parse_character(text.substr(0, size)), says("truncated"));
    }
    model_folder folder;
    const std::filesystem::path model = folder.save("model.gltf", text);
    check_refused(model, "\"data.bin\": there is no such file");
    folder.save("data.bin", file.binary.substr(1));
    check_refused(model, "\"data.bin\" is truncated");
    folder.save("data.bin", "version https://git-lfs.github.com/spec/v1\n");
    check_refused(model, "\"data.bin\": it is a Git LFS pointer");
}

TEST_CASE("broken JSON members are refused with their cause", "[gltf]") {
    const std::vector<std::tuple<std::string, nlohmann::json, std::string>> faults{
        {"/accessors/0/count", 7, "count of 7 runs past the 72 bytes"},
        {"/accessors/0/byteOffset", 4, "runs past"},
        {"/accessors/0/byteOffset", -4, "accessors[0].byteOffset is -4"},
        {"/accessors/0/count", "6", "accessors[0].count must be a number"},
        {"/accessors/0/count", nullptr, "accessors[0].count is missing"},
        {"/accessors/0/type", "VEC2", "must be VEC3"},
        {"/accessors/0/type", "VEC9", "type"},
        {"/accessors/0/componentType", 5124, "no component type 5124"},
        {"/accessors/1/count", 5, "NORMAL has 5 elements, but POSITION has 6"},
        {"/accessors/4/count", 11, "whole triangles"},
        {"/accessors/4/componentType", 5122, "unsigned"},
        {"/accessors/4/bufferView", 0, "past its 6 vertices"},
        {"/accessors/5/count", 1, "2 joints, but 1 inverse bind matrices"},
        {"/bufferViews/0/byteLength", 9999, "ends at byte 9999"},
        {"/bufferViews/0/byteStride", 8, "overlap"},
        {"/nodes/2/children", {1}, "node cycle"},
        {"/nodes/0/children", {0}, "node cycle"},
        {"/nodes/0/children", {2}, "child of both"},
        {"/nodes/0/mesh", 4, "nodes[0].mesh is 4, but the file has 1 meshes"},
        {"/nodes/0/skin", nullptr, "none of its meshes has a skin"},
        {"/nodes/2/rotation", {0, 0, 1}, "must hold 4 numbers"},
        {"/nodes/1/scale", {1e200, 1, 1}, "too large"},
        {"/skins/0/joints", {1}, "vertex 2 weighs joint 1, but the skin has 1 joints"},
        {"/skins/0/joints", nlohmann::json::array(), "no joints"},
        {"/meshes/0/primitives/0/attributes/WEIGHTS_1", 3, "has no JOINTS_1"},
        {"/meshes/0/primitives/0/mode", 0, "no mesh with triangles"},
        {"/nodes/1/children", {9}, "nodes[1].children[0] is 9, but the file has 3 nodes"},
        {"/nodes/0/extensions/KHR_node_visibility/visible", 0, "visible must be true or false"},
        {"/skins/0/joints/1", -1, "skins[0].joints[1] is -1"},
        {"/meshes/0/primitives/0/attributes/NORMAL", -2, "primitives[0].attributes.NORMAL is -2"},
        {"/asset/minVersion", "2.1", "needs a reader of glTF \"2.1\""},
        {"/extensionsRequired", {"ACME_lightweight_meshes"}, "requires the extension"},
        {"/extensionsRequired", {"ACME_nurbs"}, "requires the extension \"ACME_nurbs\""}};
    model_folder folder;
    for (const auto& [pointer, value, cause] : faults) {
        CAPTURE(pointer);
        check_refused(folder.save("model.glb", ribbon_with(pointer, value).glb()), cause);
    }
}

TEST_CASE("broken binary data is refused, but broken weights are mended", "[gltf]") {
    model_file file;
    const float nan = std::numeric_limits<float>::quiet_NaN();
    SECTION("positions") {
        file.attribute("POSITION") = file.add("VEC3", model_file::repeated<float>({0, nan, 0}));
        CHECK_THROWS_WITH(file.load(), says("position of vertex 0 is not finite"));
    }
    SECTION("inverse bind matrices") {
        file.json["skins"][0]["inverseBindMatrices"] = file.add("MAT4", std::vector<float>(32));
        CHECK_THROWS_WITH(file.load(), says("matrix 0 is not a finite affine transform"));
    }
    SECTION("sparse indices") {
        const std::size_t places = file.add_view<std::uint8_t>({6});
        file.accessor(0)["sparse"] = {{"count", 1},
                                      {"indices", {{"bufferView", places}, {"componentType", 5121}}},
                                      {"values", {{"bufferView", 0}}}};
        CHECK_THROWS_WITH(file.load(), says("sparse index 0 is past its 6 elements"));
    }
    SECTION("weights") {
        file.attribute("WEIGHTS_0") = file.add("VEC4", model_file::repeated<float>({nan, -1, 0, 0}));
        const character who = file.load();
        CHECK(who.meshes[0].repairs == weight_repairs{.vertices = 6, .invalid = 6, .unweighted = 6});
        CHECK(exact_positions(who.meshes[0], clip_pose(who, who.clips[0], 1))[5] == glm::dvec3(1, 2, 0));
    }
}

TEST_CASE("a buffer's URI stays in the model's folder unless that is allowed, and is never an address",
          "[gltf]") {
    const model_file file;
    model_folder folder;
    const std::filesystem::path outside = folder.save("model2/data.bin", file.binary);
    const auto model_with = [&](const std::string& uri) {
        return folder.save("model/model.gltf", file.gltf(uri));
    };
    std::vector<std::string> leaving{"../model2/data.bin", "%2E%2E%2Fmodel2/data.bin", "..\\model2\\data.bin",
                                     outside.string()};
    std::error_code no_links;
    std::filesystem::create_symlink(outside, model_with("").parent_path() / "link.bin", no_links);
    if (!no_links) leaving.emplace_back("link.bin");
    for (const std::string& uri : leaving) {
        check_refused(model_with(uri), "outside the model's folder");
        CHECK(refusal_of(model_with(uri), {.allow_outside_files = true}) == "it loaded");
    }
    // Each of these would lead to the test's own file, if it were followed.
    for (const std::string& uri : {"file://" + outside.generic_string(), "/" + outside.generic_string()}) {
        check_refused(model_with(uri), "only local files", {.allow_outside_files = true});
    }
    folder.save("model/scheme:/host/data.bin", file.binary);
    check_refused(model_with("scheme://host/data.bin"), "only local files", {.allow_outside_files = true});
    CHECK_THROWS_WITH(parse_character(file.gltf("data.bin")), says("cannot refer to a file"));
}

TEST_CASE("a model may reach each limit, but not pass it", "[gltf]") {
    model_folder folder;
    const model_file file = ribbon_with("/extras", nlohmann::json::parse("[{}, [], \",\"]"));
    const std::filesystem::path model = folder.save("model.glb", file.glb());
    const auto values_in = [](const auto& self, const nlohmann::json& value) -> std::size_t {
        std::size_t count = 0;
        if (!value.is_structured()) return count;
        for (const nlohmann::json& inner : value) count += 1 + self(self, inner);
        return count;
    };
    const std::vector<std::pair<std::size_t model_limits::*, std::size_t>> needs{
        {&model_limits::file_bytes, file.glb().size()},
        {&model_limits::json_depth, 6},
        {&model_limits::json_values, values_in(values_in, file.json)},
        {&model_limits::primitives, 1},
        {&model_limits::vertices, 6},
        {&model_limits::listed_vertices, 6},
        {&model_limits::triangles, 4},
        {&model_limits::skin_joints, 2},
        {&model_limits::keys, 2}};
    for (const auto& [limit, need] : needs) {
        load_options options;
        options.limits.*limit = need;
        CHECK(refusal_of(model, options) == "it loaded");
        options.limits.*limit = need - 1;
        check_refused(model, "limit of " + std::to_string(need - 1), options);
    }
}

#ifdef __linux__
/// Whether a child process with 128 MiB more memory refuses the file for this cause.
bool refused_under_caps(const std::filesystem::path& file, const std::string& cause) {
    const pid_t child = fork();
    if (child == 0) {
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        const rlim_t bytes = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + (rlim_t{128} << 20);
        const rlimit memory{bytes, bytes};
        const bool capped = setrlimit(RLIMIT_AS, &memory) == 0;
        _exit(capped && refusal_of(file).find(cause) != std::string::npos ? 0 : 1);
    }
    int outcome = -1;
    return waitpid(child, &outcome, 0) == child && outcome == 0;
}

TEST_CASE("models past the limits are refused within 128 MiB", "[gltf]") {
    model_folder folder;
    const auto refused = [&](const std::string& bytes, const std::string& cause) {
        return refused_under_caps(folder.save("model.glb", bytes), cause);
    };
    const std::filesystem::path huge = folder.save("huge.bin", "");
    std::filesystem::resize_file(huge, model_limits{}.file_bytes + 1);
    CHECK(refused_under_caps(huge, "over the limit of 268435456"));
    CHECK(refused(model_file().gltf("huge.bin"), "over the limit of 268435456"));
    CHECK(refused(R"({"extras":)" + std::string(1'000'000, '['), "nests deeper"));

    std::string list = "{}";
    while (list.size() < 3 * max_nodes) list += ",{}";
    CHECK(refused(R"({"asset":{"version":"2.0"},"nodes":[{},)" + list + "]}", "limit of 65535 nodes"));
    while (list.size() < 2 * model_limits{}.json_values) list += ",{}";
    CHECK(refused(R"({"asset":{"version":"2.0"},"nodes":[)" + list + "]}", "limit of 65535 nodes"));
    while (list.size() < 3 * model_limits{}.json_values) list += ",{}";
    CHECK(refused(R"({"extras":[)" + list + "]}", "4000000 JSON values"));

    const auto without_data = [](std::size_t accessor, std::size_t count) {
        model_file file;
        file.accessor(accessor).update({{"bufferView", nullptr}, {"count", count}});
        return file;
    };
    CHECK(refused(without_data(model_file::positions, 2'000'000'000).glb(), "4000000 vertices"));
    CHECK(refused(without_data(model_file::indices, 2'000'000'000).glb(), "8000000 triangles"));
    CHECK(refused(without_data(model_file::turns, 2'000'000'000).glb(), "16000000 animation keys"));
    CHECK(refused(without_data(model_file::inverse_binds, 2'000'000'000).glb(), "65535 joints in a skin"));
    CHECK(refused(without_data(model_file::normals, 2'000'000'000).glb(), "but POSITION has 6"));

    const std::string embedded = without_data(model_file::positions, 4'000'001).gltf("data:;base64,");
    CHECK(refused(std::string(embedded).insert(embedded.find("base64,") + 7, 60'000'000, 'A'),
                  "4000000 vertices"));

    model_file heavy = without_data(model_file::positions, 4'000'000);
    heavy.primitive()["attributes"].update(
        {{"JOINTS_1", 2}, {"JOINTS_2", 2}, {"JOINTS_3", 2}, {"JOINTS_4", 2}});
    CHECK(refused(heavy.glb(), "16 influences a vertex"));

    std::filesystem::resize_file(huge, 200 << 20);
    model_file scattered;
    for (std::size_t n = 1; n <= 3; ++n) {
        scattered.json["buffers"][n] = {{"uri", "huge.bin"}, {"byteLength", 200 << 20}};
        scattered.json["bufferViews"][n]["buffer"] = n;
    }
    CHECK(refused(scattered.glb(), "536870912 bytes of buffers"));

    model_file crowd = without_data(model_file::positions, 3'000'000);
    crowd.json["nodes"][1]["mesh"] = 0;
    CHECK(refused(crowd.glb(), "4000000 vertices"));

    model_file morphing = without_data(model_file::positions, 3'000'000);
    morphing.primitive()["targets"] = std::vector<nlohmann::json>(30, {{"POSITION", 0}});
    morphing.json["meshes"][0]["weights"] = std::vector<int>(30, 1);
    CHECK(refused(morphing.glb(), "morphed vertices"));

    const nlohmann::json swelling{{"buffer", 0},
                                  {"byteLength", 8},
                                  {"mode", "ATTRIBUTES"},
                                  {"byteStride", 256},
                                  {"count", 2'000'000'000}};
    CHECK(refused(ribbon_with("/bufferViews/0/extensions/EXT_meshopt_compression", swelling).glb(),
                  "bytes of buffers"));
}
#endif

}  // namespace
}  // namespace rigcoat::conformance::testing
