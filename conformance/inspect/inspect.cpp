#include "inspect/inspect.hpp"

#include <iomanip>
#include <iostream>
#include <sstream>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "inspect/cor.hpp"
#include "inspect/report.hpp"
#include "inspect/shelter.hpp"
#include "inspect/snow.hpp"
#include "inspect/weights.hpp"
#include "inspect/weld.hpp"
#include "system/files.hpp"
#include "system/progress.hpp"

namespace rigcoat::conformance {

std::string decimal(double value, int places) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(places) << value;
    return text.str();
}

int inspect_command(const inspect_arguments& arguments) {
    progress_meter meter;
    subject what = make_subject(arguments.model.empty() ? make_mannequin() : load_character(arguments.model));
    what.progress = [&](const std::string& doing, double fraction) { meter.report(doing, fraction); };

    report out;
    out.figures = {{"vertices", skinned_vertices(what.who)}, {"triangles", skinned_triangles(what.who)}};
    add_to_report(out, what, inspect_weights(what));
    add_to_report(out, what, inspect_cor(what));
    add_to_report(out, what, inspect_weld(what));
    const shelter_findings shelter = inspect_shelter(what);
    add_to_report(out, what, shelter);
    add_to_report(out, what, inspect_snow(what, shelter.grid));

    const std::filesystem::path folder = arguments.out;
    for (const auto& [name, data] : out.files)
        write_file(folder / name, std::string(data.begin(), data.end()));
    write_file(folder / "report.json",
               out.figures.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
    for (const std::string& line : out.summary) std::cout << line << '\n';
    return 0;
}

}  // namespace rigcoat::conformance
