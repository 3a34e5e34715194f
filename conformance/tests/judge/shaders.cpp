#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "gpu/host/graphics.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("other shaders are taken from their folder, and a missing or broken one fails its cases") {
    const scratch_folder folder;
    const auto judge = [&] {
        return run_rigcoat({"conform", "--shaders", folder / "", "--filter", "weights.decode/byte-order"});
    };
    CHECK_THAT(judge().out, says("weights_decode.spv: No such file"));
    write_file(folder / "weights_decode.spv", "#version 450\nvoid main() {}\n");
    CHECK_THAT(judge().out, says("it is not SPIR-V"));
    const std::string code = read_file(shader_folder() / "weights_decode.spv");
    write_file(folder / "weights_decode.spv", code.substr(0, 24));
    CHECK(judge().status == 1);
    std::string newer = code;
    newer[5] = 5;  // the minor version
    write_file(folder / "weights_decode.spv", newer);
    CHECK_THAT(judge().out, says("compile it for Vulkan 1.1"));
    std::string wider = code;
    const bytes local_size = to_bytes(std::vector<std::uint32_t>{17, 64, 1, 1});     // the LocalSize mode
    wider.at(code.find(std::string(local_size.begin(), local_size.end())) + 6) = 1;  // 65536 more along x
    write_file(folder / "weights_decode.spv", wider);
    CHECK_THAT(judge().out, says("workgroup is too large"));
    write_file(folder / "weights_decode.spv", code);
    CHECK(judge().out.ends_with("\n1 passed, 0 failed, 0 skipped\n"));
}

TEST_CASE("shaders that fail an operation which has changed get a note that names it", "[PORT-10]") {
    const scratch_folder folder;
    std::filesystem::copy(shader_folder() / "cor_preskin_records.spv",
                          folder / "cor_preskin_records_sheared.spv");
    const command_result run =
        run_rigcoat({"conform", "--shaders", folder / "", "--filter", "cor.skin_sheared/*"});
    CHECK(run.status == 1);
    CHECK_THAT(run.out, says("If these shaders are for an earlier revision") &&
                            says("cor.skin_sheared changed in revision"));
}

TEST_CASE("a folder of shaders may lack what release 1.0 lacked, and nothing else", "[PORT-10]") {
    const scratch_folder folder;
    std::filesystem::copy(shader_folder() / "weights_decode.spv", folder.path());
    const auto judged_with = [&](const char* filter) {
        return run_rigcoat({"conform", "--shaders", folder / "", "--filter", "weights.decode/byte-order",
                            "--filter", filter});
    };
    const command_result added = judged_with("weights.decode_runs/*"),
                         lacking = judged_with("weights.distance/*");
    CHECK(added.status == 0);
    CHECK_THAT(added.out,
               says("skipped weights.decode_runs: cannot read") && says("weights_decode_runs.spv"));
    CHECK_THAT(judged_with("shelter.raster_layers/*").out, says("skipped shelter.raster_layers: "));
    CHECK(lacking.status == 1);
    CHECK_THAT(lacking.out, says("missing operations: weights.distance\n") && says("\n1 passed, 1 failed, "));
}

TEST_CASE("a portability driver is found") {
    // Every installed driver, declared as MoltenVK declares itself.
    const scratch_folder folder;
    std::string drivers;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator("/usr/share/vulkan/icd.d", absent)) {
        auto manifest = nlohmann::json::parse(read_file(entry.path()));
        manifest["file_format_version"] = "1.0.1";
        manifest["ICD"]["is_portability_driver"] = true;
        const std::string copy = folder / entry.path().filename().string();
        write_file(copy, manifest.dump());
        drivers += (drivers.empty() ? "" : ":") + copy;
    }
    // With no such folder the list is empty, and the loader uses the system's own drivers.
    const command_result run = run_command({"env", "VK_ICD_FILENAMES=" + drivers, rigcoat_program(),
                                            "conform", "--filter", "weights.decode/byte-order"});
    INFO(run.err);
    CHECK(run.out.ends_with("\n2 passed, 0 failed, 0 skipped\n"));
}

TEST_CASE("an unknown device is refused with those that exist") {
    const command_result run =
        run_rigcoat({"conform", "--device", "abacus", "--filter", "weights.decode/byte-order"});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, says("\"abacus\" in its name; there are: "));
}

TEST_CASE("the host notices an overrun, an unwritten output and a missing barrier") {
    vulkan::device gpu({.validate = true});
    const auto records = gpu.upload(bytes(100)), small = gpu.create_buffer(16),
               large = gpu.create_buffer(160);
    const std::vector bindings{records, small, large, gpu.create_buffer(160)};
    gpu.submit([&](vulkan::commands& record) {
        record.dispatch("weights_decode", bindings, std::uint32_t{2}, {2});
    });
    CHECK_THROWS_WITH(gpu.download(small, 16), says("past the end"));
    CHECK(std::isnan(gpu.read<float>(large, 9)[8]));
    const auto unordered = [&](vulkan::commands& record) {
        record.fill(records, 0);
        record.dispatch("weights_decode", bindings, std::uint32_t{1}, {1});
    };
    CHECK_THROWS_WITH(gpu.submit(unordered), says("SYNC-HAZARD"));
}

TEST_CASE("the kernels over points loop when they have too few workgroups") {
    struct kernel {
        const char* name;
        std::size_t inputs, outputs, first_output_words;
        std::vector<std::uint32_t> constants;
    };
    constexpr std::uint32_t count = 200;
    vulkan::device gpu;
    const auto zeros = gpu.upload(bytes(std::size_t{24} * count));
    for (const kernel& each :
         {kernel{"shelter_cover", 3, 3, 1, {0, 0, 0, count}}, kernel{"shelter_drop", 3, 3, 1, {count}},
          kernel{"shelter_locate", 1, 1, 3, {0, 0, 0, 0, 0, 0, count}},
          kernel{"shelter_snap", 2, 1, 4, {count}}, kernel{"snow_depth", 5, 1, 1, {count, 0, 0, 0, 0}},
          kernel{"shelter_cover_now", 4, 2, 1, {0, 0, 0, 0, count, 0, 0, 0}}}) {
        INFO(each.name);
        std::vector bindings(each.inputs, zeros);
        for (std::size_t i = 0; i < each.outputs; ++i) bindings.push_back(gpu.create_buffer(zeros.size));
        gpu.submit([&](vulkan::commands& record) {
            record.dispatch_groups(each.name, bindings, each.constants, {1});
        });
        const auto written = gpu.read<float>(bindings[each.inputs], each.first_output_words * count + 1);
        CHECK(std::ranges::count_if(written, [](float word) { return std::isnan(word); }) == 1);
        CHECK(std::isnan(written.back()));
    }
}

TEST_CASE("the host refuses work beyond the device's limits") {
    vulkan::device gpu;
    const auto too_many_maps = [](vulkan::commands& record) {
        record.dispatch_groups("shelter_resolve", {}, 0U, {1, 65536});
    };
    CHECK_THROWS_WITH(gpu.submit(too_many_maps), says("more than 65535 workgroups"));
    if (!gpu.can_draw_depth()) return;
    const auto target = [&](vulkan::extent size) { return vulkan::render_target(gpu, {size}); };
    CHECK_THROWS_WITH(target({0, 1}), says("columns, not 0"));
    CHECK_THROWS_WITH(target({1, 1, gpu.limits().maxFramebufferLayers + 1}), says("layers, not"));
}

TEST_CASE("the corpus's characters pass every profile, in C++ and in the shaders", "[.corpus]") {
    for (const auto& file : corpus_characters()) {
        const command_result run = run_rigcoat({"conform", "--model", file.string()});
        INFO(run.out << run.err);
        CHECK(run.status == 0);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
