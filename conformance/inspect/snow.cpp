#include "inspect/snow.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include <glm/ext/matrix_transform.hpp>

#include "inspect/report.hpp"
#include "inspect/shelter.hpp"
#include "inspect/wetness.hpp"

namespace rigcoat::conformance {
namespace {

/// Both layers in the model's space, as Wavefront OBJ.
bytes to_obj(const snow_findings& found, const glm::dmat4& placement) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::fixed << std::setprecision(6) << "# Snow, in metres in the scaled model's space\n";
    const auto line = [&](const char* keyword, const glm::vec3& v, double is_point) {
        const glm::dvec4 placed = placement * glm::dvec4(v, is_point);
        text << keyword << ' ' << placed.x << ' ' << placed.y << ' ' << placed.z << '\n';
    };
    std::size_t first = 1;
    for (const auto& [name, layer] : {std::pair{"top", &found.top}, std::pair{"under", &found.under}}) {
        if (layer->indices.empty()) continue;
        text << "g " << name << '\n';
        for (const glm::vec3& position : layer->positions) line("v", position, 1);
        for (const glm::vec3& normal : layer->normals) line("vn", normal, 0);
        for (std::size_t i = 0; i < layer->indices.size(); ++i) {
            const std::size_t vertex = first + layer->indices[i];
            text << (i % 3 == 0 ? "f " : "") << vertex << "//" << vertex << (i % 3 == 2 ? '\n' : ' ');
        }
        first += layer->positions.size();
    }
    const std::string all = text.str();
    return {all.begin(), all.end()};
}

}  // namespace

snow_findings inspect_snow(const subject& what, const snow_inspect_options& options) {
    if (!(options.seconds >= 0 && options.seconds <= 3600))
        throw std::runtime_error("the snow's time must be from 0 to 3600 seconds");
    const crowd_weather snowfall{.snowfall = 1};
    snow_findings found{play_weather(what, {options.seconds, snowfall, options.clip}, true)};
    found.wetness =
        play_weather(what, {std::min(options.seconds, wetting_seconds), snowfall, options.clip}).wetness;
    found.seconds = options.seconds;
    const std::uint64_t volume = snow_volume(found.map.grid, found.state);
    found.volume_ml = static_cast<double>(volume) * snow_volume_unit_ml;
    found.ledger_error = static_cast<std::int64_t>(volume) - found.ledger.balance();
    for (const shelter_texel& texel : found.state)
        found.max_depth_mm =
            std::max(found.max_depth_mm, 1000 * double{detail::shelter_depth_unit} * texel.depth);
    return found;
}

void add_to_report(report& out, const subject& what, const snow_findings& found) {
    const auto ml = [](std::uint64_t volume) { return static_cast<double>(volume) * snow_volume_unit_ml; };
    const snow_ledger& ledger = found.ledger;
    out.figures["snow"] = {{"volume_ml", found.volume_ml},
                           {"ledger_error", found.ledger_error},
                           {"seconds", found.seconds},
                           {"max_depth_mm", found.max_depth_mm},
                           {"triangles", found.triangles()},
                           {"ledger_ml",
                            {{"deposited", ml(ledger.deposited)},
                             {"melted", ml(ledger.melted)},
                             {"shed", ml(ledger.shed)},
                             {"spilled", ml(ledger.spilled)},
                             {"rebased", ml(ledger.rebased)}}}};

    add_map_to_report(out, what, found);
    out.files["snow.obj"] = to_obj(found, glm::translate(what.placement, glm::dvec3(found.map.origin)));
    out.summary.push_back("snow     " + decimal(found.volume_ml, 0) + " ml after " +
                          decimal(found.seconds, 0) + " s, up to " + decimal(found.max_depth_mm, 1) +
                          " mm deep; the ledger is out by " + std::to_string(found.ledger_error));
}

}  // namespace rigcoat::conformance
