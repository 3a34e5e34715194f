#include "inspect/report_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "inspect/subject.hpp"
#include "system/files.hpp"
#include "system/folder_lock.hpp"
#include "system/signals.hpp"

namespace rigcoat::conformance {
namespace fs = std::filesystem;
namespace {

using file_names = std::set<std::string>;

constexpr const char* figures_name = "report.json";
constexpr const char* page_name = "report.html";
constexpr const char* map_name = "shelter.rg32f";
constexpr const char* mesh_name = "snow.obj";
constexpr std::size_t max_report_file_bytes = std::size_t{64} << 20;

bool is_taken(const fs::path& path) {
    std::error_code unknown;
    return fs::exists(fs::symlink_status(path, unknown));
}

/// A report never holds a link.
bool is_plain_file(const fs::path& path) {
    std::error_code unknown;
    return fs::is_regular_file(fs::symlink_status(path, unknown));
}

std::string report_contents(const fs::path& file) {
    if (!is_plain_file(file)) return "";
    std::ifstream in(file, std::ios::binary);
    return read_up_to(
        in, static_cast<std::size_t>(std::min<std::uintmax_t>(fs::file_size(file), max_report_file_bytes)));
}

/// The bytes of one element of a report's data file, or 0 if no such file has this name.
std::size_t element_bytes(const std::string& name) {
    if (name == map_name) return 8;
    if (name == mesh_name) return 1;
    const std::size_t dot = name.find_first_not_of("np0123456789");
    if (!name.starts_with('n') || dot == std::string::npos) return 0;
    if (name.substr(dot) == ".posed") return 24;
    return name.substr(dot) == ".weights" ? 10 : name.substr(dot) == ".cor" ? 4 : 0;
}

/// A report.json, or nothing if the file is not one.
std::optional<nlohmann::json> read_figures(const fs::path& file) {
    auto figures = nlohmann::json::parse(report_contents(file), nullptr, false);
    for (const char* key : {"vertices", "triangles", "weights", "pictures", "files"}) {
        if (!figures.contains(key)) return std::nullopt;
    }
    return std::optional<nlohmann::json>(std::in_place, std::move(figures));
}

/// Release 1.0 wrote no digests, so its files are told by their sizes. The map is square, and each
/// primitive's two files have the same vertices. If those disagree, the kind that adds up to the report's
/// vertices is believed.
bool has_reported_size(const fs::path& folder, const std::string& name, const file_names& listed,
                       const nlohmann::json& figures) {
    const auto elements = [&](const std::string& one) {
        return fs::file_size(folder / one) / element_bytes(one);
    };
    if (name == mesh_name || fs::file_size(folder / name) % element_bytes(name) != 0) return false;
    if (name == map_name) {
        const nlohmann::json::json_pointer side("/shelter/size");
        return figures.contains(side) && figures[side] == std::sqrt(static_cast<double>(elements(name)));
    }
    const std::string partner =
        fs::path(name).replace_extension(name.ends_with(".cor") ? ".weights" : ".cor").string();
    if (listed.contains(partner) && elements(partner) == elements(name)) return true;
    std::uintmax_t total = 0;
    for (const std::string& one : listed)
        total += element_bytes(one) == element_bytes(name) ? elements(one) : 0;
    return figures["vertices"] == total;
}

/// The page, and those of the binary files that a report.json lists which still are as it wrote them.
file_names intact_files(const fs::path& folder, const std::optional<nlohmann::json>& figures) {
    file_names listed, intact;
    for (const nlohmann::json& entry : figures ? (*figures)["files"] : nlohmann::json()) {
        if (entry.is_string() && element_bytes(entry) != 0 &&
            is_plain_file(folder / entry.get<std::string>()))
            listed.insert(entry.get<std::string>());
    }
    for (const std::string& name : listed) {
        const nlohmann::json::json_pointer digest("/digests/" + name);
        if (figures &&
            (figures->contains(digest) ? (*figures)[digest] == file_digest(report_contents(folder / name))
                                       : has_reported_size(folder, name, listed, *figures)))
            intact.insert(name);
    }
    const std::string html = report_contents(folder / page_name);
    if (html.starts_with("<!DOCTYPE html>") && html.find("<footer>Made by rigcoat ") != std::string::npos)
        intact.insert(page_name);
    return intact;
}

/// The files that must make way for a report with these names: the earlier report's, and empty ones. Throws
/// if anything else has one of the names.
file_names outgoing_files(const fs::path& folder, const file_names& incoming) {
    const std::optional<nlohmann::json> figures = read_figures(folder / figures_name);
    file_names outgoing = intact_files(folder, figures);
    if (figures) outgoing.insert(figures_name);
    // Without its report.json no binary file is known, so that one is named first.
    std::vector<std::string> names{figures_name};
    names.insert(names.end(), incoming.begin(), incoming.end());
    for (const std::string& name : names) {
        const fs::path file = folder / name;
        if (outgoing.contains(name) || !is_taken(file)) continue;
        if (!is_plain_file(file) || !fs::is_empty(file)) refuse_to_replace(file, "part of a report");
        outgoing.insert(name);
    }
    return outgoing;
}

/// Swaps reports through a hidden folder: the new files wait in new/, and the old ones go to old/.
/// report.json is written last, leaves first and arrives last. So a swap is unfinished exactly while
/// new/report.json exists, and the folder alone tells how to undo it. Hold the folder's lock.
class report_swap {
public:
    explicit report_swap(const fs::path& folder)
        : folder_(folder), hidden_(folder / ".rigcoat-swap"), new_(hidden_ / "new"), old_(hidden_ / "old") {}

    void run(const std::map<std::string, bytes>& files, const file_names& outgoing) const {
        for (const fs::path& part : {new_, old_}) {
            std::error_code error;
            if (fs::create_directories(part, error); error) cannot_write(folder_, error.message());
        }
        for (const auto& [name, contents] : files) {
            if (name != figures_name) stage(name, contents);
        }
        stage(figures_name, files.at(figures_name));

        if (outgoing.contains(figures_name)) move(figures_name, folder_, old_);
        for (const std::string& name : outgoing) {
            if (name != figures_name) move(name, folder_, old_);
        }
        move_all(new_, folder_);
    }

    /// Undoes an unfinished swap, this run's or a killed one's, and removes the hidden folder. It can itself
    /// be cut short at any point.
    void settle() const {
        check_is_own(hidden_);
        if (const std::optional<nlohmann::json> figures = read_figures(new_ / figures_name)) {
            for (const std::string& name : intact_files(folder_, figures)) {
                if (!is_taken(new_ / name)) move(name, folder_, new_);
            }
            move_all(old_, folder_);
            fs::remove(new_ / figures_name);
        }
        std::error_code ignored;
        fs::remove_all(hidden_, ignored);
    }

private:
    /// Throws if the hidden folder holds anything that a swap does not put there.
    void check_is_own(const fs::path& path) const {
        if (!is_taken(path)) return;
        const std::string name = path.filename().string();
        if ((path == hidden_ || path == new_ || path == old_) && fs::is_directory(fs::symlink_status(path))) {
            for (const auto& entry : fs::directory_iterator(path)) check_is_own(entry.path());
        } else if (path.parent_path() == hidden_ || !is_plain_file(path) ||
                   (name != figures_name && name != page_name && element_bytes(name) == 0)) {
            refuse_to_replace(path, "part of a report");
        }
    }

    void stage(const std::string& name, const bytes& contents) const {
        std::ofstream out(new_ / name, std::ios::binary);
        out.write(reinterpret_cast<const char*>(contents.data()),
                  static_cast<std::streamsize>(contents.size()));
        out.close();
        if (!out) cannot_write(folder_ / name, std::generic_category().message(errno != 0 ? errno : EIO));
    }

    void move(const std::string& name, const fs::path& from, const fs::path& to) const {
        if (is_taken(to / name)) refuse_to_replace(to / name, "part of a report");
        std::error_code error;
        fs::rename(from / name, to / name, error);
        if (error) cannot_write(folder_ / name, error.message());
    }

    void move_all(const fs::path& from, const fs::path& to) const {
        file_names names;
        for (const auto& entry : fs::directory_iterator(from)) names.insert(entry.path().filename().string());
        const bool with_figures = names.erase(figures_name) != 0;
        for (const std::string& name : names) move(name, from, to);
        if (with_figures) move(figures_name, from, to);
    }

    fs::path folder_, hidden_, new_, old_;
};

}  // namespace

std::string file_digest(std::string_view contents) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char byte : contents) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    std::ostringstream text;
    text << std::hex << std::setw(16) << std::setfill('0') << hash;
    return text.str();
}

output_kind overview_kind() {
    // A row of panels of 280 x 360 pixels, 4 apart.
    return picture_kind("an overview", [](std::uint32_t width, std::uint32_t height) {
        return height == 360 && width % 284 == 280;
    });
}

void check_report_paths(const character& who, const fs::path& folder,
                        const std::optional<std::string>& overview) {
    file_names incoming{figures_name, page_name, map_name, mesh_name};
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        for (const primitive& piece : part.primitives) {
            for (const char* kind : {".weights", ".cor", ".posed"})
                incoming.insert(primitive_stem(part, piece) + kind);
        }
    }
    check_output_folder(folder);
    if (overview) {
        check_output(*overview, overview_kind());
        const fs::path place = is_stream(*overview) ? fs::path() : destination(*overview);
        if (place == destination(folder) ||
            (incoming.contains(place.filename().string()) && place == destination(folder / place.filename())))
            cannot_write(*overview, "the report needs that name");
    }
    std::error_code unknown;
    if (!fs::is_directory(folder, unknown)) return;
    const folder_lock alone(folder);
    const held_signals undisturbed;
    report_swap(folder).settle();
    outgoing_files(folder, incoming);
}

void replace_report(const fs::path& folder, const std::map<std::string, bytes>& files) {
    file_names incoming;
    for (const auto& entry : files) incoming.insert(entry.first);
    std::error_code error;
    if (fs::create_directories(folder, error); error) cannot_write(folder, error.message());
    const folder_lock alone(folder);
    const held_signals undisturbed;
    const report_swap swap(folder);
    swap.settle();
    try {
        swap.run(files, outgoing_files(folder, incoming));
    } catch (...) {
        swap.settle();
        throw;
    }
    swap.settle();
}

}  // namespace rigcoat::conformance
