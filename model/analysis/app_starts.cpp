#include "model/analysis/app_starts.h"

#include "model/base/text.h"

#include <map>

namespace wakeline {
namespace {

/// Every Android has a span `launching: PACKAGE`. Since Android 12 it lies at the end of one that starts
/// earlier, and whose package is in an instant, `launchingActivity#7:completed-cold:PACKAGE`.
constexpr std::string_view launchOfPackage = "launching: ";
constexpr std::string_view numberedLaunch = "launchingActivity#";

template <typename Take>
void forEachSpanOfTrack(const Trace& trace, std::uint32_t index, Take take) {
    const std::vector<Lane>& lanes = trace.spanTracks[index].lanes;
    for (std::uint32_t depth = 0; depth < lanes.size(); ++depth) {
        for (std::size_t at = 0; at < lanes[depth].size(); ++at) {
            if (lanes[depth][at].tag.activity() == Activity::Busy)
                take(IntervalRef{LaneRef::ofTrack(trace, index, depth), at},
                     trace.strings.names[lanes[depth][at].tag.value()]);
        }
    }
}

/// By the name of the launch's span.
std::map<std::string_view, std::string_view> packagesOfLaunches(const Trace& trace,
                                                                std::uint32_t systemServer) {
    std::map<std::string_view, std::string_view> packages;
    for (std::uint32_t index = 0; index < trace.spanTracks.size(); ++index) {
        const SpanTrack& track = trace.spanTracks[index];
        const std::uint32_t process =
            track.thread == noThread ? track.process : trace.threads[track.thread].process;
        if (track.kind != SpanKind::Instant || process != systemServer)
            continue;
        forEachSpanOfTrack(trace, index, [&](IntervalRef, std::string_view name) {
            const std::string_view launch = takeUntil(name, ':');
            if (launch.starts_with(numberedLaunch) && takeUntil(name, ':').starts_with("completed"))
                packages[launch] = name;
        });
    }
    return packages;
}

std::vector<AppStart> launchSpans(const Trace& trace) {
    std::vector<AppStart> starts;
    std::vector<IntervalRef> numbered;
    for (std::uint32_t index = 0; index < trace.spanTracks.size(); ++index) {
        const SpanTrack& track = trace.spanTracks[index];
        if (track.kind != SpanKind::Async || !track.title.starts_with("launching"))
            continue;
        forEachSpanOfTrack(trace, index, [&](IntervalRef span, std::string_view name) {
            if (name.starts_with(launchOfPackage))
                starts.push_back({span, std::string(name.substr(launchOfPackage.size()))});
            else if (name.starts_with(numberedLaunch))
                numbered.push_back(span);
        });
    }
    if (numbered.empty())
        return starts;
    const auto packages = packagesOfLaunches(trace, numbered.front().lane.track->process);
    std::multimap<Timestamp, std::size_t> startsByEnd;
    for (std::size_t at = 0; at < starts.size(); ++at)
        startsByEnd.emplace(intervalOf(trace, starts[at].span).times.end, at);
    for (const IntervalRef ref : numbered) {
        constexpr Duration nearly = 20'000'000;
        const Span outer = spanAt(trace, ref);
        const auto package = packages.find(outer.name);
        const auto last = startsByEnd.upper_bound(outer.times.end + nearly);
        const auto inner =
            std::find_if(startsByEnd.lower_bound(outer.times.end - nearly), last, [&](const auto& one) {
                return intervalOf(trace, starts[one.second].span).times.start >= outer.times.start &&
                       (package == packages.end() || starts[one.second].package == package->second);
            });
        if (inner != last)
            starts[startsByEnd.extract(inner).mapped()].span = ref;
        else if (package != packages.end())
            starts.push_back({ref, std::string(package->second)});
    }
    return starts;
}

/// The kernel keeps the last 15 characters of an app's name. Of several processes, it is the busiest.
ThreadId mainThreadOfApp(const Trace& trace, std::string_view package, TimeRange times) {
    constexpr std::size_t longestComm = 15;
    const std::string_view comm = package.substr(package.size() - std::min(package.size(), longestComm));
    const EventRange events = trace.events.within(times);
    ThreadId best = noThread;
    Duration bestTime = -1;
    for (ThreadId id = 0; id < trace.threads.size(); ++id) {
        const Thread& thread = trace.threads[id];
        if ((thread.pid != unknownTid && thread.pid != thread.tid) || !thread.existsDuring(events))
            continue;
        std::string_view process = trace.processes[thread.process].name;
        if (takeUntil(process, ':') != package && trace.threadName(id, events.last) != comm)
            continue;
        const Duration time = thread.states.empty() && !thread.spans.empty()
                                  ? thread.spans.front().totals(trace.events, times).busy
                                  : thread.states.totals(trace.events, times).busy;
        if (time > bestTime) {
            best = id;
            bestTime = time;
        }
    }
    return best;
}

AppStart::Kind kindOfStart(const Trace& trace, ThreadId thread, TimeRange times) {
    using enum AppStart::Kind;
    const auto hasSpan = [&](std::string_view name) {
        bool isFound = false;
        for (const Lane& lane : trace.threads[thread].spans)
            lane.forEach(trace.events, times, [&](std::size_t index, TimeRange) {
                isFound = isFound || (lane[index].tag.activity() == Activity::Busy &&
                                      trace.strings.names[lane[index].tag.value()] == name);
            });
        return isFound;
    };
    return hasSpan("bindApplication")  ? Cold
           : hasSpan("activityStart")  ? Warm
           : hasSpan("activityResume") ? Hot
                                       : Unknown;
}

} // namespace

std::vector<AppStart> appStartsDuring(const Trace& trace, TimeRange range) {
    std::vector<AppStart> starts = launchSpans(trace);
    std::erase_if(starts,
                  [&](const AppStart& start) { return !intervalOf(trace, start.span).times.touches(range); });
    std::ranges::sort(starts, {},
                      [&](const AppStart& start) { return intervalOf(trace, start.span).startEvent; });
    for (AppStart& start : starts) {
        const TimeRange times = intervalOf(trace, start.span).times;
        start.mainThread = mainThreadOfApp(trace, start.package, times);
        if (start.mainThread != noThread)
            start.kind = kindOfStart(trace, start.mainThread, times);
    }
    return starts;
}

} // namespace wakeline
