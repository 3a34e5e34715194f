#include "operations/shelter/shelter.hpp"

namespace rigcoat::conformance {

profile shelter_profile() {
    using namespace shelter_ops;
    profile out{"shelter", {}};
    for (const auto& group :
         {frame_operations(), raster_operations(), state_operations(),
          std::vector{cover_operation(), dry_patch_operation(), drop_operation(), schedule_operation()}})
        out.operations.insert(out.operations.end(), group.begin(), group.end());
    return out;
}

}  // namespace rigcoat::conformance
