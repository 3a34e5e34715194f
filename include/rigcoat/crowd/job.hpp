#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "../core/status.hpp"

namespace rigcoat::inline v1 {

namespace detail {
class crowd_queue;

/// Slow work. Derive from it to hold the result, which the frame's thread may read once it is `done()`.
struct crowd_task {
    enum class stage : std::uint8_t { waiting, running, done };

    std::function<status()> work;  ///< owns its inputs, and is dropped once it has run
    bool urgent = true;            ///< if not, it is only foreseen, and others go first
    status outcome;
    std::atomic<stage> progress{stage::waiting};

    [[nodiscard]] bool done() const noexcept {
        return progress.load(std::memory_order_acquire) == stage::done;
    }
};
}  // namespace detail

/// Slow work for one of the engine's threads. It owns all that it reads, so the planner may change or go
/// while it runs. A job that is dropped without being run is offered again after the next plan.
class crowd_job {
public:
    /// False when there was nothing to do.
    explicit operator bool() const noexcept { return ticket_ != nullptr; }

    /// Does the work, whose result the next plan takes. Of several copies only the first to run does
    /// anything. On a failure, whose `part` is a mesh's `index`, the avatars go on without that result.
    status run() const {
        using stage = detail::crowd_task::stage;
        if (!ticket_) return {};
        detail::crowd_task& task = **ticket_;
        stage expected = stage::waiting;
        if (!task.progress.compare_exchange_strong(expected, stage::running)) return {};
        task.outcome = task.work();
        task.work = nullptr;
        task.progress.store(stage::done, std::memory_order_release);
        return task.outcome;
    }

private:
    friend detail::crowd_queue;
    std::shared_ptr<const std::shared_ptr<detail::crowd_task>> ticket_;
};

namespace detail {

/// The tasks that have not run. It owns none, so a task that nobody wants any more is never handed out.
class crowd_queue {
public:
    void add(const std::shared_ptr<crowd_task>& task) { entries_.push_back({task}); }

    [[nodiscard]] crowd_job take() {
        crowd_job job;
        for (const bool urgent : {true, false}) {
            for (entry& each : entries_) {
                auto task = each.taken ? nullptr : each.task.lock();
                if (!task || task->urgent != urgent) continue;
                job.ticket_ = std::make_shared<const std::shared_ptr<crowd_task>>(std::move(task));
                each.ticket = job.ticket_;
                each.taken = true;
                return job;
            }
        }
        return job;
    }

    /// Forgets what is finished, and offers again what was dropped.
    void tidy() noexcept {
        for (entry& each : entries_) each.taken = !each.ticket.expired();
        std::erase_if(entries_, [](const entry& each) {
            const auto task = each.task.lock();
            return !task || task->done();
        });
    }

private:
    struct entry {
        std::weak_ptr<crowd_task> task;
        std::weak_ptr<const void> ticket{};
        bool taken = false;
    };
    std::vector<entry> entries_;
};

}  // namespace detail
}  // namespace rigcoat::inline v1
