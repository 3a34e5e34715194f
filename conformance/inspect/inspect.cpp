#include "inspect/inspect.hpp"

#include <algorithm>
#include <iostream>

#include "build_config.hpp"
#include "inspect/cor.hpp"
#include "inspect/report_folder.hpp"
#include "inspect/sections.hpp"
#include "inspect/shelter.hpp"
#include "inspect/snow.hpp"
#include "inspect/weights.hpp"
#include "inspect/weld.hpp"
#include "inspect/wetness.hpp"
#include "system/progress.hpp"

namespace rigcoat::conformance {
namespace {

subject chosen_subject(const inspect_arguments& arguments) {
    assembly plan = arguments.avatar;
    plan.built_in.umbrella = plan.props.empty();
    subject what = make_subject(assemble(plan));
    if (arguments.rest_is_bind) {
        what.chosen = what.rest = bind_pose(what.who);
        what.stand(root_motion(what.who, what.rest).at(0));
    }
    what.map_age = arguments.map_age;
    if (arguments.clip) {
        const clip& motion = find_clip(what.who, *arguments.clip);
        what.chosen = clip_pose(what.who, motion, arguments.time);
        what.stand(motion, arguments.time, arguments.map_age, arguments.loop);
    }
    return what;
}

std::string subtitle(const subject& what, const inspect_arguments& arguments) {
    const character& who = what.who;
    const std::string rest = arguments.rest_is_bind ? "its bind shape" : "its node pose";
    std::string standing = rest;
    if (arguments.clip) {
        const double seconds = std::min(arguments.time, find_clip(who, *arguments.clip).seconds);
        standing = *arguments.clip + " at " + decimal(seconds, 2) + " s";
    }
    if (what.map_age > 0) standing += ", with a map that is " + decimal(what.map_age, 3) + " s old";
    return grouped(skinned_vertices(who)) + " skinned vertices and " + grouped(skinned_triangles(who)) +
           " triangles. Deformation is measured in " + grouped(what.poses.size()) +
           (playable_clips(who).empty() ? " bends of every joint" : " poses from its clips") +
           ", its rest pose is " + rest + ", and it stands in the weather in " + standing + ".";
}

/// Gathers the features' parts of a report. One that fails says why in its own section.
class report_builder {
public:
    report_builder(const subject& what, studio& pictures) : what_(what), pictures_(pictures) {
        out.figures = {{"vertices", skinned_vertices(what.who)}, {"triangles", skinned_triangles(what.who)}};
    }

    /// `keys` are always in report.json, as null if they could not be measured.
    template <class Measure>
    void add(const std::string& id, const std::string& title, const std::vector<std::string>& keys,
             Measure measure) {
        section& part = sections.emplace_back(section{id, title});
        const std::size_t lines = out.summary.size();
        try {
            const auto found = measure();
            add_to_report(out, what_, found);
            describe(part, what_, found, pictures_);
        } catch (const std::runtime_error& error) {
            const std::string problem = std::string(error.what()) +
                                        ". If one unit of the model is not a metre, give "
                                        "--scale; --hide leaves a mesh out.";
            part.warnings.push_back("Not measured: " + problem);
            out.figures[id]["error"] = problem;
            out.summary.resize(lines);
            out.summary.push_back("warning: " + id + " was not measured: " + problem);
        }
        nlohmann::json& figures = out.figures[id];
        for (const std::string& key : keys) figures.emplace(key, nullptr);
        if (!figures.contains("warning")) return;
        warnings.push_back("Warning: " + figures["warning"].get<std::string>() + ".");
        part.warnings.push_back(warnings.back());
    }

    report out;
    std::vector<section> sections;
    std::vector<std::string> warnings;  ///< for the top of the page

private:
    const subject& what_;
    studio& pictures_;
};

void add_features(report_builder& builder, const subject& what, const inspect_arguments& arguments) {
    builder.add("weights", "Weights", {"bytes", "repaired", "max_error_mm"},
                [&] { return inspect_weights(what); });
    builder.add("cor", "Centres of rotation", {"nonzero", "mean_offset_mm", "max_offset_mm", "bake_ms"},
                [&] { return inspect_cor(what); });
    builder.add("weld", "Seams", {"groups", "gap_before_mm", "gap_after_mm", "rejected", "open_borders"},
                [&] {
                    weld_findings found = inspect_weld(what, arguments.weld);
                    if (!found.error.empty()) throw std::runtime_error(found.error);
                    return found;
                });
    const std::string loop = arguments.loop ? arguments.clip.value_or("") : "";
    bool has_map = false;
    builder.add("shelter", "Shelter", {"size", "corner", "step_u", "step_v"}, [&] {
        shelter_findings found = inspect_shelter(what, loop);
        has_map = true;
        return found;
    });
    const auto on_map = [&](const char* id, const char* title, const std::vector<std::string>& keys,
                            auto measure) {
        builder.add(id, title, keys, [&] {
            if (!has_map)
                throw std::runtime_error(std::string(id) + " needs the shelter map, and there is none");
            return measure();
        });
        // A clipped shelter map spoils these too.
        if (builder.out.figures["shelter"].contains("warning"))
            builder.sections.back().warnings.push_back(builder.warnings.back());
    };
    on_map("snow", "Snow", {"volume_ml", "ledger_error"},
           [&] { return inspect_snow(what, {arguments.snow_seconds, loop}); });
    on_map("wetness", "Wetness", {"wet_share", "dusted_share"}, [&] { return inspect_wetness(what, loop); });
}

/// A name from a model must not steer the terminal.
std::string printable(std::string line) {
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    return line;
}

}  // namespace

int inspect_command(const inspect_arguments& arguments) {
    progress_meter meter;
    subject what = chosen_subject(arguments);
    check_report_paths(what.who, arguments.out, arguments.overview);
    what.progress = [&](const std::string& doing, double fraction) { meter.report(doing, fraction); };
    studio pictures =
        arguments.no_pictures ? studio("--no-pictures was given") : studio(what, arguments.device);

    report_builder builder(what, pictures);
    add_features(builder, what, arguments);
    report& out = builder.out;
    const std::vector<std::string> flaws = clip_flaws(what.who);
    out.figures["flawed_clips"] = flaws;
    for (const std::string& flaw : flaws) {
        builder.warnings.push_back("Left out: " + flaw + ".");
        out.summary.push_back("left out " + flaw);
    }

    const picture overview = pictures.overview();
    page contents{.title = what.who.name,
                  .subtitle = subtitle(what, arguments),
                  .overview_png = overview.png,
                  .overview_caption = overview.figure,
                  .warnings = builder.warnings,
                  .sections = std::move(builder.sections),
                  .footer = "Made by rigcoat " RIGCOAT_VERSION ". Textures are not read."};
    out.figures["pictures"] = {{"count", pictures.count()}, {"device", pictures.device()}};
    if (pictures.count() != 0)
        contents.footer += " Drawn through the reference shaders on " + pictures.device() + ".";
    if (!pictures.problem().empty()) {
        const std::string missing = pictures.count() == 0 ? "no pictures: " : "only some pictures: ";
        contents.warnings.push_back("This report has " + missing + pictures.problem() + ".");
        out.figures["pictures"]["error"] = pictures.problem();
        out.summary.push_back(missing + pictures.problem());
    }

    out.figures["files"] = nlohmann::json::array();
    out.figures["digests"] = nlohmann::json::object();
    for (const auto& [name, data] : out.files) {
        out.figures["files"].push_back(name);
        out.figures["digests"][name] = file_digest(std::string(data.begin(), data.end()));
    }
    const auto add_text = [&out](const char* name, const std::string& text) {
        out.files[name].assign(text.begin(), text.end());
    };
    add_text("report.json", out.figures.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
    add_text("report.html", to_html(contents));

    if (arguments.overview) {
        if (overview.png.empty())
            throw std::runtime_error("--overview: there are no pictures: " + pictures.problem());
        write_output(*arguments.overview, overview_kind(), overview.png);
    }
    replace_report(arguments.out, out.files);

    std::cout << printable(what.who.name) << ": " << skinned_vertices(what.who) << " skinned vertices, "
              << skinned_triangles(what.who) << " triangles\n";
    for (const std::string& line : out.summary) std::cout << printable(line) << '\n';
    std::cout << "wrote " << (std::filesystem::path(arguments.out) / "report.html").string() << '\n';
    return 0;
}

}  // namespace rigcoat::conformance
