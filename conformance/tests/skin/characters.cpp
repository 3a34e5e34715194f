#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "inspect/weights.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("packed weights skin a human to within 0.02 mm of float64", "[SKIN-7][WEIGHTS-7]") {
    std::vector<character> humans{make_mannequin()};
    if (!corpus_file("real").empty()) {
        for (const char* name :
             {"real/M2M_Sintel.glb", "real/M2M_Mannequin_Clips.glb", "real/GDQuest_Mannequiny.glb",
              "real/Khronos_CesiumMan.glb", "real/Quaternius_Witch.glb", "real/Quaternius_Beach.glb",
              "real/VALID_Black_M_1_Util.glb", "real/KayKit_Mage.glb", "forms/valid4_cut.glb",
              "forms/mixed_outfit.glb"}) {
            humans.push_back(load_character(corpus_file(name)));
        }
    }
    for (const character& who : humans) {
        INFO(who.name);
        const weights_findings found = inspect_weights(make_subject(who));
        CHECK(found.max_error_mm <= 0.02);
        CHECK(found.max_error_mm > 0);
        CHECK(found.bytes * 1000 == found.float_bytes * 625);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
