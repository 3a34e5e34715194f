#include "inspect/page.hpp"

#include <cstdint>
#include <iomanip>
#include <sstream>

namespace rigcoat::conformance {
namespace {

constexpr const char* page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: dark; }
body { margin: 0; background: #1b1f27; color: #e6e9ef; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1120px; margin: 0 auto; padding: 32px 20px; }
h1 { margin: 0; font-size: 32px; }
h2 { margin: 0; font-size: 23px; }
h3 { margin: 26px 0 10px; font-size: 16px; }
p { margin: 6px 0; max-width: 88ch; }
a { color: #8ab8ff; margin-right: 18px; text-decoration: none; display: inline-block; }
section, footer { margin-top: 36px; padding-top: 24px; border-top: 1px solid #353c49; }
figure { margin: 0; }
img { display: block; width: 100%; border-radius: 8px; }
figcaption { padding-top: 6px; font-size: 14px; }
figcaption b { display: block; color: #e6e9ef; }
nav, .overview { margin-top: 16px; }
.quiet, figcaption, dt, th, footer, .legend { color: #a3adbd; }
.warning { max-width: none; margin: 14px 0; padding: 10px 14px; border-left: 4px solid #f0b040; background: #38301e; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 12px; margin: 18px 0; }
dl div { display: flex; flex-direction: column-reverse; justify-content: flex-end; padding: 10px 14px; border-radius: 8px; background: #252a35; }
dd { margin: 0; font-size: 22px; font-weight: 600; }
dt, footer, .legend, table { font-size: 14px; }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(280px, 1fr)); gap: 14px; }
.legend { max-width: none; margin-top: 10px; }
.legend span { display: inline-block; margin-right: 18px; }
.legend i { display: inline-block; height: 12px; margin-right: 6px; border-radius: 6px; }
.table { margin-top: 20px; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; overflow-wrap: break-word; }
th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid #353c49; text-align: left; vertical-align: top; }
</style>
)";

std::string escaped(const std::string& text) {
    std::string out;
    for (const char c : text) {
        const auto code = static_cast<unsigned char>(c);
        if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\'') {
            out.append("&#").append(std::to_string(code)).append(";");
        } else {
            out += code < ' ' ? ' ' : c;
        }
    }
    return out;
}

std::string element(const std::string& tag, const std::string& text, const std::string& style = "") {
    return "<" + tag + (style.empty() ? "" : " class=\"" + style + "\"") + ">" + escaped(text) + "</" + tag +
           ">";
}

std::string inline_image(const std::string& png, const std::string& description) {
    constexpr const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (png.empty()) return "";
    std::string out = "<img alt=\"" + escaped(description) + "\" src=\"data:image/png;base64,";
    for (std::size_t at = 0; at < png.size(); at += 3) {
        std::uint32_t word = 0;
        for (std::size_t k = at; k < at + 3; ++k)
            word = word << 8 | (k < png.size() ? static_cast<unsigned char>(png[k]) : 0U);
        for (std::size_t k = 0; k < 4; ++k)
            out += at + k <= png.size() ? digits[word >> (18 - 6 * k) & 63] : '=';
    }
    return out + "\">";
}

void write_legend(std::ostream& out, const std::vector<legend_entry>& legend) {
    out << "<p class=\"legend\">";
    for (const legend_entry& entry : legend) {
        const bool ramp = entry.colours.size() > 1;
        out << "<span><i style=\""
            << (ramp ? "width:72px;background:linear-gradient(90deg" : "width:12px;background:");
        for (const unsigned colour : entry.colours)
            out << (ramp ? ",#" : "#") << std::hex << std::setw(6) << std::setfill('0') << colour << std::dec;
        out << (ramp ? ")" : "") << "\"></i>" << escaped(entry.text) << "</span>";
    }
    out << "</p>\n";
}

void write_gallery(std::ostream& out, const gallery& row) {
    out << element("h3", row.heading) << "\n<div class=\"gallery\">\n";
    bool drawn = false;
    for (const picture& one : row.pictures) {
        drawn = drawn || !one.png.empty();
        out << "<figure>" << inline_image(one.png, one.title) << "<figcaption>" << element("b", one.title)
            << escaped(one.figure) << "</figcaption></figure>\n";
    }
    out << "</div>\n";
    if (drawn && !row.legend.empty()) write_legend(out, row.legend);
}

void write_table(std::ostream& out, const text_table& rows) {
    out << "<div class=\"table\"><table>\n";
    for (std::size_t n = 0; n < rows.size(); ++n) {
        out << "<tr>";
        for (const std::string& cell : rows[n]) out << element(n == 0 ? "th" : "td", cell);
        out << "</tr>\n";
    }
    out << "</table></div>\n";
}

void write_section(std::ostream& out, const section& part) {
    out << "<section id=\"" << escaped(part.id) << "\">\n" << element("h2", part.title) << '\n';
    if (!part.introduction.empty()) out << element("p", part.introduction, "quiet") << '\n';
    for (const std::string& warning : part.warnings) out << element("p", warning, "warning") << '\n';
    out << "<dl>\n";
    for (const section::fact& fact : part.facts)
        out << "<div>" << element("dt", fact.meaning) << element("dd", fact.value) << "</div>\n";
    out << "</dl>\n";
    for (const gallery& row : part.galleries) write_gallery(out, row);
    for (const text_table& rows : part.tables) write_table(out, rows);
    out << "</section>\n";
}

}  // namespace

std::string to_html(const page& contents) {
    std::ostringstream out;
    out << page_head << element("title", contents.title + " · rigcoat") << "\n</head>\n<body>\n<main>\n"
        << element("h1", contents.title) << element("p", contents.subtitle, "quiet") << '\n';
    for (const std::string& warning : contents.warnings) out << element("p", warning, "warning") << '\n';
    if (!contents.overview_png.empty()) {
        out << "<figure class=\"overview\">" << inline_image(contents.overview_png, "Overview")
            << element("figcaption", contents.overview_caption) << "</figure>\n";
    }
    out << "<nav>";
    for (const section& part : contents.sections)
        out << "<a href=\"#" << escaped(part.id) << "\">" << escaped(part.title) << "</a>";
    out << "</nav>\n";
    for (const section& part : contents.sections) write_section(out, part);
    out << element("footer", contents.footer) << "\n</main>\n</body>\n</html>\n";
    return out.str();
}

}  // namespace rigcoat::conformance
