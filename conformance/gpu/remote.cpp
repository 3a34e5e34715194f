#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <limits>
#include <system_error>

#include "gpu/records.hpp"
#include "gpu/translated.hpp"
#include "system/locations.hpp"

// A device in another process, which obeys the records of records.hpp.
namespace rigcoat::conformance::compute {
namespace {

/// The pipes to that process.
class channel {
public:
    struct answer {
        bool failed = false;
        bytes contents;

        [[nodiscard]] std::string text() const { return {contents.begin(), contents.end()}; }
    };

    /// Runs a shell script with these arguments.
    explicit channel(std::vector<std::string> command) {
        command.insert(command.begin(), "sh");
        std::vector<char*> arguments(command.size() + 1);
        for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
        std::array<int, 2> down{}, up{};
        if (pipe(down.data()) != 0 || pipe(up.data()) != 0 || (process_ = fork()) < 0)
            throw std::system_error(errno, std::generic_category(), "cannot start the device's process");
        if (process_ == 0) {
            dup2(down[0], STDIN_FILENO);
            dup2(up[1], STDOUT_FILENO);
            for (const int end : {down[0], down[1], up[0], up[1]}) close(end);
            execv("/bin/sh", arguments.data());
            _exit(127);
        }
        std::signal(SIGPIPE, SIG_IGN);
        close(down[0]);
        close(up[1]);
        records_ = fdopen(down[1], "w");
        answers_ = fdopen(up[0], "r");
    }
    ~channel() {
        std::fclose(records_);
        std::fclose(answers_);
        waitpid(process_, nullptr, 0);
    }
    channel(const channel&) = delete;
    channel& operator=(const channel&) = delete;

    /// If the process has gone, the next `receive` notices.
    void send(record_kind kind, const std::vector<std::uint64_t>& numbers, const bytes& data = {}) {
        std::vector words{static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(numbers.size()),
                          static_cast<std::uint32_t>(data.size())};
        for (const std::uint64_t each : numbers) words.push_back(static_cast<std::uint32_t>(each));
        std::fwrite(words.data(), 4, words.size(), records_);
        if (!data.empty()) std::fwrite(data.data(), 1, data.size(), records_);
    }

    /// If the process has gone, so does this one, and the judge starts both afresh for the next case. One
    /// that goes before its first answer has said why.
    answer receive() {
        std::fflush(records_);
        std::array<std::uint32_t, 2> head{};
        if (std::fread(head.data(), 4, 2, answers_) == 2 && head[0] <= 1) {
            answer got{head[0] == 1, bytes(head[1])};
            started_ = true;
            if (head[1] == 0 || std::fread(got.contents.data(), head[1], 1, answers_) == 1) return got;
        }
        if (started_) std::cerr << "rigcoat-shaders: the device's process has stopped\n";
        std::_Exit(2);
    }

private:
    pid_t process_ = 0;
    std::FILE* records_ = nullptr;
    std::FILE* answers_ = nullptr;
    bool started_ = false;
};

class remote_device final : public translated_device {
public:
    remote_device(const device_options& options, const std::string& api, const std::string& suffix)
        : translated_device(options, api, suffix),
          channel_(std::make_shared<channel>(
              std::vector<std::string>{(device_folder() / api / "start").string(), options.name})) {
        const channel::answer hello = channel_->receive();
        if (hello.failed) throw no_device(hello.text());
        name_ = hello.text();
        make_spares();
    }

    [[nodiscard]] std::string name() const override { return name_; }

private:
    class remote_commands;

    program compile(const std::string& text) override {
        program made{++shaders_};
        channel_->send(record_kind::compile, {made.id}, {text.begin(), text.end()});
        const channel::answer got = channel_->receive();
        if (got.failed) {
            made.errors = got.text();
        } else {
            made.workgroup = from_bytes<extent>(got.contents).at(0);
        }
        return made;
    }

    buffer make(std::size_t size) override {
        if (size > std::numeric_limits<std::uint32_t>::max() - guard_bytes)
            throw std::runtime_error("a buffer is larger than 4 GiB");
        const std::uint32_t id = ++buffers_;
        channel_->send(record_kind::make, {id, size + guard_bytes});
        return {id, size, on_release([id, to = channel_] { to->send(record_kind::release, {id}); })};
    }

    bytes read_whole(const buffer& from) override {
        channel_->send(record_kind::read, {from.id, from.size + guard_bytes});
        channel::answer got = channel_->receive();
        if (got.failed) throw std::runtime_error(got.text());
        return std::move(got.contents);
    }

    void run(const std::function<void(commands&)>& record) override;

    std::shared_ptr<channel> channel_;
    std::string name_;
    std::uint32_t buffers_ = 0, shaders_ = 0;
};

class remote_device::remote_commands final : public commands {
public:
    explicit remote_commands(remote_device& gpu) : commands(gpu), gpu_(gpu), to_(*gpu.channel_) {}

private:
    void add_dispatch(const std::string& pass, std::span<const binding> bindings,
                      std::span<const std::byte> constants, extent workgroups) override {
        std::vector<std::uint64_t> words{gpu_.program_of(pass).id, workgroups.x, workgroups.y, workgroups.z};
        for (const buffer& each : gpu_.slots_of(pass, bindings)) words.push_back(each.id);
        to_.send(record_kind::dispatch, words, padded(pass, constants));
    }

    void add_fill(const buffer& to, std::size_t offset, std::size_t size, std::uint32_t word) override {
        to_.send(record_kind::fill, {to.id, offset, size, word});
    }

    void add_copy(const buffer& to, std::size_t to_offset, const buffer& from, std::size_t from_offset,
                  std::size_t size) override {
        to_.send(record_kind::copy, {to.id, to_offset, from.id, from_offset, size});
    }

    void add_update(const buffer& to, std::size_t offset, const bytes& contents) override {
        to_.send(record_kind::update, {to.id, offset}, contents);
    }

    void add_barrier(stage /*before*/, stage /*after*/) override { to_.send(record_kind::barrier, {}); }

    remote_device& gpu_;
    channel& to_;
};

void remote_device::run(const std::function<void(commands&)>& record) {
    remote_commands list(*this);
    list.barrier(stage::both, stage::both);
    record(list);
}

}  // namespace

std::unique_ptr<device> open_webgpu(const device_options& options) {
    return std::make_unique<remote_device>(options, "webgpu", ".wgsl");
}

std::unique_ptr<device> open_d3d12(const device_options& options) {
    if (options.validate)
        throw no_device("--validate needs Direct3D's debug layer, which Wine does not have");
    return std::make_unique<remote_device>(options, "d3d12", ".hlsl");
}

}  // namespace rigcoat::conformance::compute
