#include "model/base/job.h"

#include <sched.h>

#include <algorithm>
#include <latch>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace wakeline {
namespace {

/// Honours taskset and cpusets, which hardware_concurrency() does not on every C library.
unsigned usableCores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return static_cast<unsigned>(CPU_COUNT(&cores));
    return std::max(1U, std::thread::hardware_concurrency());
}

} // namespace

Job::Job(unsigned threads) : threads_(threads != 0 ? threads : usableCores()) {}

void Job::resetProgress() {
    stageStart_ = 0;
    setProgress(0);
}

ProgressStage::ProgressStage(Job& job, double share) : job_(job), outerEnd_(job.stageEnd_) {
    job.stageEnd_ = job.stageStart_ + share * (outerEnd_ - job.stageStart_);
}

ProgressStage::~ProgressStage() {
    job_.stageStart_ = std::exchange(job_.stageEnd_, outerEnd_);
    job_.setProgress(0);
}

void runOnThreads(unsigned count, const std::function<void(unsigned)>& work) {
    std::mutex mutex;
    std::exception_ptr failure;
    // Workers may wait for each other, so either all of them run or none.
    std::latch started(1);
    bool allStarted = false;
    const auto guarded = [&](unsigned worker) {
        started.wait();
        if (!allStarted)
            return;
        try {
            work(worker);
        } catch (...) {
            const std::lock_guard lock(mutex);
            if (!failure)
                failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        try {
            for (unsigned worker = 1; worker < count; ++worker)
                helpers.emplace_back(guarded, worker);
            allStarted = true;
        } catch (const std::exception&) {
            started.count_down();
            throw OutOfMemory("there is not enough memory to start a thread, or no more are allowed");
        }
        started.count_down();
        guarded(0);
    }
    if (failure)
        std::rethrow_exception(failure);
}

void parallelFor(const Job& job, std::size_t count, const std::function<void(std::size_t, unsigned)>& work) {
    std::atomic<std::size_t> next = 0;
    runOnThreads(static_cast<unsigned>(std::min<std::size_t>(job.threads(), count)), [&](unsigned worker) {
        try {
            for (std::size_t item = next++; item < count; item = next++) {
                job.throwIfCancelled();
                work(item, worker);
            }
        } catch (...) {
            next = count;
            throw;
        }
    });
}

} // namespace wakeline
