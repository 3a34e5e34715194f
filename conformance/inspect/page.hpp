#pragma once

#include <string>
#include <vector>

// report.html, as plain data. Every string is text, which `to_html` escapes.
namespace rigcoat::conformance {

struct picture {
    std::string title;
    std::string figure;  ///< the measurement that stands beside it
    std::string png;     ///< empty if it could not be drawn
};

struct legend_entry {
    std::string text;
    std::vector<unsigned> colours;  ///< 0xRRGGBB in sRGB; more than one make a ramp
};

/// A row of pictures.
struct gallery {
    std::string heading;
    std::vector<picture> pictures{};
    std::vector<legend_entry> legend{};
};

/// The first row holds the headings.
using text_table = std::vector<std::vector<std::string>>;

struct section {
    struct fact {
        std::string value, meaning;
    };
    std::string id, title, introduction{};
    std::vector<std::string> warnings{};
    std::vector<fact> facts{};
    std::vector<gallery> galleries{};
    std::vector<text_table> tables{};
};

struct page {
    std::string title, subtitle;
    std::string overview_png{}, overview_caption{};
    std::vector<std::string> warnings{};
    std::vector<section> sections{};
    std::string footer{};
};

/// One file that runs no script and loads nothing.
std::string to_html(const page& contents);

}  // namespace rigcoat::conformance
