#include "cli/chosen_cases.hpp"

#include <sstream>

#include "system/locations.hpp"

namespace rigcoat::conformance {

std::filesystem::path chosen_vectors(const case_arguments& arguments) {
    return arguments.vectors.empty() ? vector_folder() : std::filesystem::path(arguments.vectors);
}

chosen_cases::chosen_cases(const case_arguments& arguments) {
    selection which{.profiles = arguments.profiles, .filters = arguments.filters};
    if (!arguments.shard.empty()) {
        std::istringstream text(arguments.shard);
        int shard = 0, shards = 0;
        char slash = 0;
        if (!(text >> shard >> slash >> shards) || !text.eof() || slash != '/' || shard < 1 ||
            shard > shards) {
            throw std::runtime_error("--shard takes I/N with I from 1 to N, not \"" + arguments.shard + "\"");
        }
        which.shard = static_cast<std::size_t>(shard);
        which.shards = static_cast<std::size_t>(shards);
    }
    if (arguments.model) model = load_character(*arguments.model, arguments.loading);
    cases = model ? define_cases(which, &*model) : load_cases(which, chosen_vectors(arguments));
}

}  // namespace rigcoat::conformance
