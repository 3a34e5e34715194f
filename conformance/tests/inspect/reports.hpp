#pragma once

#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "system/files.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {

/// Everything under a folder, by its relative name. A folder's contents are empty.
inline std::map<std::string, std::string> contents_of(const std::filesystem::path& folder) {
    std::map<std::string, std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
        all[entry.path().lexically_relative(folder).string()] =
            entry.is_directory() ? "" : read_file(entry.path());
    return all;
}

inline std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// Runs `rigcoat inspect` into a folder of its own.
class inspection {
public:
    command_result run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"inspect", "--out", out().string()});
        return run_rigcoat(arguments);
    }

    /// The report.json of a run without pictures, which must succeed.
    nlohmann::json measure(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "--no-pictures");
        const command_result done = run(arguments);
        INFO(done.err);
        REQUIRE(done.status == 0);
        return figures();
    }

    [[nodiscard]] std::filesystem::path out() const { return root_.path() / "a report"; }
    [[nodiscard]] nlohmann::json figures() const {
        return nlohmann::json::parse(read_file(out() / "report.json"));
    }
    [[nodiscard]] std::string page() const { return read_file(out() / "report.html"); }

private:
    scratch_folder root_;
};

inline void check_documented_keys(const nlohmann::json& figures, bool all_measured) {
    for (const std::string key : {"/vertices",
                                  "/triangles",
                                  "/weights/bytes",
                                  "/weights/repaired",
                                  "/weights/max_error_mm",
                                  "/cor/nonzero",
                                  "/cor/mean_offset_mm",
                                  "/cor/max_offset_mm",
                                  "/cor/bake_ms",
                                  "/weld/groups",
                                  "/weld/gap_before_mm",
                                  "/weld/gap_after_mm",
                                  "/weld/rejected",
                                  "/weld/open_borders",
                                  "/shelter/size",
                                  "/shelter/corner",
                                  "/shelter/step_u",
                                  "/shelter/step_v",
                                  "/snow/volume_ml",
                                  "/snow/ledger_error",
                                  "/wetness/wet_share",
                                  "/wetness/dusted_share"}) {
        CAPTURE(key);
        REQUIRE(figures.contains(nlohmann::json::json_pointer(key)));
        if (all_measured) CHECK_FALSE(figures[nlohmann::json::json_pointer(key)].is_null());
    }
}

}  // namespace rigcoat::conformance::testing
