#include "judge/respondent.hpp"

#include <algorithm>

#include "judge/child.hpp"
#include "judge/claims.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance {
namespace {

/// Room for names, blanks and a reply that is merely the wrong size.
constexpr std::size_t line_slack = 1 << 16;

reply read_reply(std::string_view line) {
    try {
        return parse_reply(line);
    } catch (const std::runtime_error& error) {
        throw slip(slip::kind::reply, "PORT-3", "malformed",
                   "the reply is malformed: " + std::string(error.what()));
    }
}

constexpr const char* line_too_long = "a line is longer than the limit of 256 MiB";
constexpr std::size_t max_reply_file_bytes = std::size_t{1} << 30;

/// Lets a large file that is not made of lines be refused before it is held in memory.
bool has_overlong_line(const std::filesystem::path& file) {
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(file, unknown);
    return !unknown && size > max_line_bytes && size <= max_reply_file_bytes &&
           has_longer_line(file, max_line_bytes);
}

class running_port final : public respondent {
public:
    running_port(std::vector<std::string> command, double timeout_seconds)
        : command_(std::move(command)), timeout_(timeout_seconds), hello_(start()) {}

    ~running_port() override {
        if (child_) child_->finish();
    }

    [[nodiscard]] const greeting& hello() const override { return hello_; }

    reply ask(const suite_case& question) override {
        std::size_t expected_bytes = 0;
        for (const auto& entry : question.expected().outputs) expected_bytes += entry.second.low.size();
        const std::string request = request_line(question) + "\n";
        std::string line;
        try {
            if (!child_) start();
            line = child_->exchange(request, timeout_,
                                    std::min(8 * expected_bytes + line_slack, max_line_bytes));
        } catch (const std::runtime_error& error) {
            child_.reset();
            throw failed_process(error);
        }
        if (first_word(line) != question.id) {
            child_.reset();
            throw stray_line(line, question.id);
        }
        return read_reply(line);
    }

private:
    greeting start() {
        child_ = std::make_unique<child>(command_);
        greeting hello = parse_greeting(child_->exchange("", timeout_, line_slack));
        check_claims(hello);
        return hello;
    }

    std::vector<std::string> command_;
    std::chrono::duration<double> timeout_;
    std::unique_ptr<child> child_;
    greeting hello_;
};

class reply_file final : public respondent {
public:
    reply_file(std::string text, const std::string& name) : text_(std::move(text)) {
        std::vector<std::string> all;
        for (const profile& group : profiles()) all.push_back(group.name);
        hello_ = current_greeting(name, all);
        for (std::string_view rest = text_; !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            if (line.size() > max_line_bytes) throw std::runtime_error(line_too_long);
            const std::string_view id = first_word(line);
            if (id == greeting_word) {
                check_claims(hello_ = parse_greeting(line));
                greeted_ = true;
            } else if (find_operation(std::string(id.substr(0, id.find('/')))) != nullptr) {
                // Anything else is passed over, since a console's log is often mixed in.
                lines_.emplace(id, line);
            }
        }
        if (lines_.empty()) throw std::runtime_error("it holds no reply to any case");
    }

    [[nodiscard]] const greeting& hello() const override { return hello_; }
    [[nodiscard]] bool greeted() const override { return greeted_; }

    reply ask(const suite_case& question) override {
        const auto [first, last] = lines_.equal_range(question.id);
        if (first == last) {
            const std::string prefix = question.op->name + "/";
            const auto any = lines_.lower_bound(prefix);
            if (any == lines_.end() || !any->first.starts_with(prefix))
                throw missing_operation("the file has no reply to any of its cases");
            throw slip(slip::kind::reply, "PORT-3", "absent", "the file has no reply to this case");
        }
        if (std::next(first) != last)
            throw slip(slip::kind::reply, "PORT-3", "twice", "the file has more than one reply to this case");
        return read_reply(first->second);
    }

private:
    std::string text_;
    greeting hello_;
    bool greeted_ = false;
    std::multimap<std::string_view, std::string_view> lines_;
};

}  // namespace

std::string request_line(const suite_case& question) {
    return format_request({question.id, question.op->name, question.source.inputs});
}

std::unique_ptr<respondent> start_port(const std::vector<std::string>& command, const std::string& label,
                                       double timeout_seconds) {
    try {
        return std::make_unique<running_port>(command, timeout_seconds);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot start " + label + ": " + error.what());
    }
}

std::unique_ptr<respondent> open_replies(const std::filesystem::path& file) {
    if (has_overlong_line(file))
        throw std::runtime_error("cannot use " + file.string() + ": " + line_too_long);
    std::string text = read_text_file(file, max_reply_file_bytes);
    try {
        return std::make_unique<reply_file>(std::move(text), "replies");
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot use " + file.string() + ": " + error.what());
    }
}

}  // namespace rigcoat::conformance
