#include "model/load/frame_tracker.h"

#include "model/source/android_names.h"

namespace wakeline {

FrameTracker::FrameTracker(Trace& trace, TrackBuilder& tracks)
    : trace_(trace), tracks_(tracks), vsyncCounter_(trace.strings.names.intern(vsyncCounter).id) {}

/// The counter changes at each vsync, but only while some app wants one.
void FrameTracker::tick(Timestamp time) {
    constexpr Duration shortest = 2'000'000;
    constexpr Duration longest = 50'000'000;
    constexpr std::size_t remembered = 15;
    const Duration interval = time - std::exchange(lastTick_, time).value_or(time);
    if (interval < shortest || interval > longest || !trace_.clock().countsNanoseconds)
        return;
    recentPeriods_.push_back(interval);
    if (recentPeriods_.size() > remembered)
        recentPeriods_.pop_front();
}

Duration FrameTracker::period() const {
    if (recentPeriods_.size() < 3)
        return 0;
    std::vector<Duration> periods(recentPeriods_.begin(), recentPeriods_.end());
    std::ranges::sort(periods);
    return periods[periods.size() / 2];
}

void FrameTracker::follow(const Fact& fact, ThreadId thread, Moment now) {
    const auto watch = watched_.find(thread);
    const MarkerRole role = fact.kind == FactKind::SpanBegin ? fact.role() : MarkerRole::None;
    if (role != MarkerRole::DoFrame && (role != MarkerRole::DrawFrame || watch != watched_.end())) {
        if (watch == watched_.end())
            return;
        if (fact.kind == FactKind::SpanBegin)
            ++watch->second.nested;
        else if (watch->second.nested-- == 0)
            release(thread, now, true);
        return;
    }
    if (watch != watched_.end()) // its end was lost
        release(thread, now, false);
    std::vector<ThreadId>& uiThreads = uiThreads_[fact.other];
    if (role == MarkerRole::DoFrame) {
        frames_[now.event] = {now, fact.other, fact.subjectName};
        watched_[thread] = {now.event};
        uiThreads.push_back(thread);
    } else if (!uiThreads.empty()) { // the UI thread waits until the render thread has begun
        const EventId frame = watched_[uiThreads.back()].frame;
        ++frames_[frame].open;
        watched_[thread] = {frame};
    }
}

void FrameTracker::release(ThreadId thread, Moment now, bool isSeen) {
    const auto entry = frames_.find(watched_.extract(thread).mapped().frame);
    Frame& frame = entry->second;
    std::erase(uiThreads_[frame.pid], thread);
    frame.isSeenWhole = frame.isSeenWhole && isSeen;
    if (--frame.open > 0)
        return;
    const Duration expected = period();
    const bool isLate = frame.isSeenWhole && expected != 0 && now.time - frame.start.time > expected;
    // Until finish(), a frame has the name of its marker, and is Waiting if it is late.
    tracks_.addMarkedFrame(
        frame.pid, {frame.start.event, Tag(isLate ? Activity::Waiting : Activity::Busy, frame.marker)},
        {now.event,
         Tag(Activity::None, static_cast<std::uint32_t>(expected)).doubtingPrevious(!frame.isSeenWhole)});
    frames_.erase(entry);
}

void FrameTracker::addPendingEvents(std::vector<EventId>& events) const {
    for (const auto& [start, frame] : frames_)
        events.push_back(start);
}

void FrameTracker::finish(Moment last) {
    while (!watched_.empty())
        release(watched_.begin()->first, last, false);
    const auto isMarked = [](const SpanTrack& track) { return track.title == markedFramesTitle; };
    const bool hasTimeline = std::ranges::any_of(trace_.spanTracks, [&](const SpanTrack& track) {
        return track.kind == SpanKind::ActualFrame && !isMarked(track);
    });
    for (SpanTrack& track : trace_.spanTracks) {
        if (!isMarked(track))
            continue;
        if (hasTimeline)
            track.lanes.clear();
        for (Lane& lane : track.lanes) {
            for (std::size_t at = 0; at <= lane.size(); ++at) {
                Tag& tag = lane.steps()[at].tag;
                if (tag.activity() == Activity::None)
                    continue;
                const std::string name =
                    nameOfFrame(tokenOfMarker(trace_.strings.names[tag.value()]),
                                tag.activity() == Activity::Waiting ? appDeadlineMissed : "");
                tag = Tag(Activity::Busy, trace_.strings.names.intern(name).id);
            }
        }
    }
}

} // namespace wakeline
