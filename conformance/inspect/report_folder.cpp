#include "inspect/report_folder.hpp"

#include <cerrno>
#include <csignal>
#include <fstream>
#include <random>
#include <set>
#include <stdexcept>
#include <vector>

#include <nlohmann/json.hpp>

namespace rigcoat::conformance {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void cannot_write(const fs::path& file, const std::string& cause) {
    throw std::runtime_error("cannot write " + file.string() + ": " + cause);
}

/// Whether a report could have a file of this name. A report.json may have been edited.
bool is_report_file(const std::string& name) {
    if (name == "shelter.rg32f") return true;
    const std::size_t dot = name.find_first_not_of("np0123456789");
    return name.starts_with('n') && dot != std::string::npos &&
           (name.substr(dot) == ".weights" || name.substr(dot) == ".cor");
}

std::set<std::string> earlier_files(const fs::path& folder) {
    std::set<std::string> names;
    std::error_code ignored;
    if (!fs::is_regular_file(folder / "report.json", ignored)) return names;
    const auto figures = nlohmann::json::parse(std::ifstream(folder / "report.json"), nullptr, false);
    if (!figures.contains("files")) return names;
    for (const nlohmann::json& entry : figures["files"]) {
        const std::string name = entry.is_string() ? entry.get<std::string>() : "";
        if (is_report_file(name) && fs::is_regular_file(folder / name, ignored)) names.insert(name);
    }
    return names;
}

volatile std::sig_atomic_t held_signal = 0;

/// Holds back an interrupt until the folder is whole again, and reports a file size limit as an error.
class held_signals {
public:
    held_signals() {
        held_signal = 0;
        for (const int number : {SIGINT, SIGTERM})
            before_[number] = std::signal(number, [](int caught) { held_signal = caught; });
#ifdef SIGXFSZ
        before_[SIGXFSZ] = std::signal(SIGXFSZ, SIG_IGN);
#endif
    }
    ~held_signals() {
        for (const auto& [number, handler] : before_) std::signal(number, handler);
        if (held_signal != 0) std::raise(held_signal);
    }
    held_signals(const held_signals&) = delete;
    held_signals& operator=(const held_signals&) = delete;

private:
    std::map<int, void (*)(int)> before_;
};

/// New files wait in a hidden folder, where the old ones then go. Until `commit`, destroying it moves
/// everything back.
class file_exchange {
public:
    explicit file_exchange(const fs::path& folder)
        : folder_(folder), hidden_(folder / (".rigcoat-" + std::to_string(std::random_device()()))) {
        std::error_code error;
        if (!fs::create_directories(hidden_, error)) cannot_write(folder, error.message());
    }
    ~file_exchange() {
        bool restored = true;
        std::error_code error;
        for (auto done = moves_.rbegin(); done != moves_.rend(); ++done) {
            fs::rename(done->second, done->first, error);
            restored = restored && !error;
        }
        if (restored) fs::remove_all(hidden_, error);
    }
    file_exchange(const file_exchange&) = delete;
    file_exchange& operator=(const file_exchange&) = delete;

    void stage(const std::string& name, const bytes& contents) const {
        std::ofstream out(hidden_ / name, std::ios::binary);
        out.write(reinterpret_cast<const char*>(contents.data()),
                  static_cast<std::streamsize>(contents.size()));
        out.close();
        if (!out) cannot_write(folder_ / name, std::generic_category().message(errno != 0 ? errno : EIO));
    }
    void retire(const std::string& name) {
        std::error_code ignored;
        const fs::file_status found = fs::symlink_status(folder_ / name, ignored);
        if (fs::is_directory(found)) cannot_write(folder_ / name, "a folder has that name");
        if (fs::exists(found)) move(name, folder_ / name, hidden_ / ("old-" + name));
    }
    void install(const std::string& name) { move(name, hidden_ / name, folder_ / name); }
    void commit() { moves_.clear(); }

private:
    void move(const std::string& name, const fs::path& from, const fs::path& to) {
        std::error_code error;
        fs::rename(from, to, error);
        if (error) cannot_write(folder_ / name, error.message());
        moves_.emplace_back(from, to);
    }

    fs::path folder_, hidden_;
    std::vector<std::pair<fs::path, fs::path>> moves_;
};

}  // namespace

void replace_report(const fs::path& folder, const std::map<std::string, bytes>& files) {
    const std::set<std::string> earlier = earlier_files(folder);
    const held_signals undisturbed;
    file_exchange exchange(folder);
    for (const auto& [name, contents] : files) exchange.stage(name, contents);
    for (const std::string& name : earlier) exchange.retire(name);
    for (const auto& entry : files) {
        exchange.retire(entry.first);
        exchange.install(entry.first);
    }
    exchange.commit();
}

}  // namespace rigcoat::conformance
