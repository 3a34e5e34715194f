#include <cmath>

#include "ports/vulkan/host/device.hpp"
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
    CHECK_THAT(judge().err, says("weights_decode.spv: No such file"));
    write_file(folder / "weights_decode.spv", "#version 450\nvoid main() {}\n");
    CHECK_THAT(judge().err, says("it is not SPIR-V"));
    const std::string code = read_file(shader_folder() / "weights_decode.spv");
    write_file(folder / "weights_decode.spv", code.substr(0, 24));
    CHECK(judge().status == 1);
    write_file(folder / "weights_decode.spv", code);
    CHECK(judge().out.ends_with("\n1 passed, 0 failed, 0 skipped\n"));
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

TEST_CASE("the corpus's characters pass every profile, in C++ and in the shaders") {
    for (const auto& file : corpus_characters()) {
        const command_result run = run_rigcoat({"conform", "--model", file.string()});
        INFO(run.out << run.err);
        CHECK(run.status == 0);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
