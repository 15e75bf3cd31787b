#pragma once

#include <atomic>
#include <cstddef>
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

    void setProgress(double fraction) { progress_.store(fraction, std::memory_order_relaxed); }
    [[nodiscard]] double progress() const { return progress_.load(std::memory_order_relaxed); }

private:
    unsigned threads_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<double> progress_ = 0;
};

/// Runs `work(worker)` on `count` threads, the caller's among them, and rethrows the first exception.
/// Throws OutOfMemory, before any work, if the threads cannot be started.
void runOnThreads(unsigned count, const std::function<void(unsigned worker)>& work);

/// Runs `work(item, worker)` for every item below `count`, handing items out in rising order.
void parallelFor(const Job& job, std::size_t count,
                 const std::function<void(std::size_t item, unsigned worker)>& work);

} // namespace wakeline
