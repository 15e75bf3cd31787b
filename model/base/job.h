#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>

namespace wakeline {

/// A failure to read or write, worded for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// There is not enough memory, or no room for another thread. Loading only a part may succeed.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// The file no longer holds what was loaded from it. Opening it again may succeed.
class FileChanged : public Error {
public:
    using Error::Error;
};

/// Unwinds a job that was asked to stop.
class Cancelled : public std::exception {};

/// What long work shares with the thread that waits for it: progress one way, cancellation the other.
class Job {
public:
    /// `threads` is the most that the work may use; 0 means one for each core.
    explicit Job(unsigned threads = 0);

    [[nodiscard]] unsigned threads() const { return threads_; }

    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool isCancelled() const { return cancelled_; }
    void throwIfCancelled() const {
        if (cancelled_)
            throw Cancelled();
    }

    /// How much is done of the present ProgressStage, or else of what follows the last one.
    void setProgress(double fraction) {
        progress_.store(stageStart_ + fraction * (stageEnd_ - stageStart_), std::memory_order_relaxed);
    }
    void setProgress(std::uint64_t done, std::uint64_t total) {
        setProgress(static_cast<double>(done) / static_cast<double>(total));
    }
    /// Of the whole job.
    [[nodiscard]] double progress() const { return progress_.load(std::memory_order_relaxed); }
    /// For work that starts over, outside any stage.
    void resetProgress();

private:
    friend class ProgressStage;

    unsigned threads_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<double> progress_ = 0;
    double stageStart_ = 0;
    double stageEnd_ = 1;
};

/// While it lives, the job's progress fills only a share of what is left, so that work of several steps moves
/// one bar forward. Stages nest. They begin and end while the job has no other thread at work.
class ProgressStage {
public:
    ProgressStage(Job& job, double share);
    ProgressStage(const ProgressStage&) = delete;
    ProgressStage& operator=(const ProgressStage&) = delete;
    ~ProgressStage();

private:
    Job& job_;
    double outerEnd_;
};

/// Returns `work()`, run as a ProgressStage.
template <typename Work>
auto inStage(Job& job, double share, Work work) {
    const ProgressStage stage(job, share);
    return work();
}

/// Runs `work(worker)` on `count` threads, the caller's among them, and rethrows the first exception.
/// Throws OutOfMemory, before any work, if the threads cannot be started.
void runOnThreads(unsigned count, const std::function<void(unsigned worker)>& work);

/// Runs `work(item, worker)` for every item below `count`, handing items out in rising order.
void parallelFor(const Job& job, std::size_t count,
                 const std::function<void(std::size_t item, unsigned worker)>& work);

} // namespace wakeline
