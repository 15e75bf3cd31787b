#include "tests/fuzz/races.h"

#include "tests/fuzz/exercise.h"
#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"
#include "tests/support/open_trace.h"

#include <unistd.h>

#include <fstream>
#include <thread>

namespace wakeline::fuzzing {
namespace {

constexpr unsigned racingThreads = 4;

/// Runs `work`, and cancels it from another thread when it has come that far.
void cancelAt(double progress, const std::function<void(Job&)>& work) {
    Job job(racingThreads);
    const std::jthread canceller([&](const std::stop_token& stop) {
        while (job.progress() < progress && !stop.stop_requested())
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        job.cancel();
    });
    try {
        work(job);
    } catch (const Cancelled&) {
        return;
    }
}

void raceOver(const std::string& path) {
    Job one(1);
    Job several(racingThreads);
    const auto trace = testing::openTrace(path, several);
    RowChoice request;
    request.filter = "next_pid == 10 && comm ~ \"2\"";
    require(exported(*trace, request, several) == exported(*trace, request, one),
            "the rows do not depend on the number of threads");

    const RowChoice findings{.table = Table::Findings};
    require(exported(*trace, findings, several) == exported(*trace, findings, one),
            "the findings do not depend on the number of threads");

    const TimeRange range{trace->times.start + 1'000'000, trace->times.start + 1'010'000};
    const PartRequest offsets{TimeArgument::parse("+1ms"), TimeArgument::parse("+1.01ms")};
    comparePart(*trace, *testing::openTrace(path, several, {offsets}), range, several);
    for (const double progress : {0.01, 0.6})
        cancelAt(progress, [&](Job& job) { testing::openTrace(path, job); });
    cancelAt(0.1, [&](Job& job) { exported(*trace, {}, job); });
}

} // namespace

void runRaces() {
    // More than one block of a search, and several batches of a load.
    constexpr int events = 140'000;
    const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                       std::string("wakeline-races-").append(std::to_string(getpid()));
    for (const std::string& bytes : scheduleInEachFormat(events)) {
        std::ofstream(path) << bytes;
        raceOver(path);
    }
    std::filesystem::remove(path);
    for (const std::string& bundle : seedsOf("lldb"))
        require(std::ranges::find(targets(), "lldb", &Target::name)->run(bundle, racingThreads),
                "a bundle opens");
}

} // namespace wakeline::fuzzing
