#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "inspect/weights.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

void check_within_20_micrometres(const character& who) {
    INFO(who.name);
    const weights_findings found = inspect_weights(make_subject(who));
    CHECK(found.max_error_mm <= 0.02);
    CHECK(found.max_error_mm > 0);
    CHECK(found.bytes * 1000 == found.float_bytes * 625);
}

TEST_CASE("packed weights skin the mannequin to within 0.02 mm of float64", "[SKIN-7][WEIGHTS-7]") {
    check_within_20_micrometres(make_mannequin());
}

TEST_CASE("packed weights skin real humans to within 0.02 mm of float64", "[.corpus][SKIN-7][WEIGHTS-7]") {
    for (const char* name :
         {"real/M2M_Sintel.glb", "real/M2M_Mannequin_Clips.glb", "real/GDQuest_Mannequiny.glb",
          "real/Khronos_CesiumMan.glb", "real/Quaternius_Witch.glb", "real/Quaternius_Beach.glb",
          "real/VALID_Black_M_1_Util.glb", "real/KayKit_Mage.glb", "forms/valid4_cut.glb",
          "forms/mixed_outfit.glb"}) {
        check_within_20_micrometres(load_character(corpus_file(name)));
    }
}

}  // namespace
}  // namespace rigcoat::conformance
