#include <algorithm>
#include <memory>
#include <set>
#include <span>

#include <stb_image.h>

#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

std::string from_base64(std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string out;
    std::size_t word = 0, bits = 0;
    for (const char c : text.substr(0, text.find('='))) {
        word = word << 6 | digits.find(c);
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        out += static_cast<char>(word >> bits);
    }
    return out;
}

std::vector<std::string> embedded_pngs(const std::string& page) {
    const std::string opening = "src=\"data:image/png;base64,";
    std::vector<std::string> files;
    for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
        at += opening.size();
        files.push_back(from_base64(std::string_view(page).substr(at, page.find('"', at) - at)));
    }
    return files;
}

/// The share of a picture that differs from its top left corner, or 0 if it is no PNG file.
double filled_share(const std::string& png) {
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()),
                              &width, &height, &channels, 1),
        stbi_image_free);
    if (!pixels) return 0;
    const std::span all(pixels.get(), static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    return 1 - static_cast<double>(std::ranges::count(all, all[0])) / static_cast<double>(all.size());
}

}  // namespace

TEST_CASE("the page holds its pictures, and loads nothing", "[inspect]") {
    const inspection report;
    const scratch_folder elsewhere;
    const command_result run = report.run({"--snow-seconds", "20", "--overview", elsewhere / "strip.png"});
    INFO(run.out << run.err);
    REQUIRE(run.status == 0);
    CHECK_FALSE(report.figures()["pictures"].contains("error"));

    const std::string page = report.page();
    const std::vector<std::string> pictures = embedded_pngs(page);
    REQUIRE(pictures.size() == 20);
    CHECK(std::set(pictures.begin(), pictures.end()).size() == pictures.size());
    for (const std::string& png : pictures) CHECK(filled_share(png) > 0.05);
    CHECK((pictures.front() == read_file(elsewhere / "strip.png")));

    CHECK(occurrences(page, "src=\"") == pictures.size());
    CHECK(occurrences(page, "href=\"") == occurrences(page, "href=\"#"));
    for (const char* fetches : {"<script", "<link", "url(", "@import", "://"})
        CHECK(occurrences(page, fetches) == 0);
    CHECK(occurrences(page, "default-src 'none'") == 1);
}

TEST_CASE("a real character whose parts are weighted differently gets a whole report", "[inspect][.corpus]") {
    const std::filesystem::path horse = corpus_file("forms/horse3_mismatch.glb");
    const inspection report;
    REQUIRE(report.run({horse.string(), "--snow-seconds", "10"}).status == 0);
    check_documented_keys(report.figures(), true);
    CHECK(report.figures()["pictures"]["count"] == 18);
    const nlohmann::json seams = report.figures()["weld"];
    CHECK((seams["gap_before_mm"] > 10 && seams["gap_after_mm"] == 0 && seams["open_borders"].empty()));
}

}  // namespace rigcoat::conformance::testing
