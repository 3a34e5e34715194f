#include "operations/operation.hpp"

namespace rigcoat::conformance {

profile weights_profile();
profile skin_profile();
profile cor_profile();
profile weld_profile();
profile shelter_profile();
profile snow_profile();
profile wetness_profile();
profile crowd_profile();

const std::vector<profile>& profiles() {
    static const std::vector<profile> all = {
        weights_profile(), skin_profile(), cor_profile(),     weld_profile(),
        shelter_profile(), snow_profile(), wetness_profile(), crowd_profile(),
    };
    return all;
}

const operation* find_operation(const std::string& name) {
    for (const profile& group : profiles()) {
        for (const operation& op : group.operations) {
            if (op.name == name) return &op;
        }
    }
    return nullptr;
}

}  // namespace rigcoat::conformance
