#include "views/tracks/frame_colours.h"
#include "views/tracks/track_kinds.h"

#include <QMenu>
#include <numeric>

namespace wakeline {
namespace {

/// Spans other than a thread's own B and E: interrupts, calls, instants, async spans, and the user's pairs.
class SpansTrack : public Track {
public:
    /// `pairs` keeps the lanes alive if they are not the trace's.
    SpansTrack(Session& session, LaneRef first, std::optional<TrackRecipes::Pairs> pairs = {})
        : Track(session, "spans", Style::OneLine), first_(first), spans_(*first.track),
          pairs_(std::move(pairs)) {}

    [[nodiscard]] Title title() const override { return {oneLine(qt(spans_.title))}; }
    [[nodiscard]] TrackName ownName() const override {
        if (spans_.thread != noThread && spans_.cpu == noCpu)
            return {kind(), spans_.title, nameOfThread(trace_, spans_.thread),
                    trace_.threads[spans_.thread].tid};
        return storedNameOf(spans_.title, spans_);
    }
    [[nodiscard]] std::optional<LaneRef> lane(std::size_t index) const override {
        LaneRef lane = first_;
        lane.depth = static_cast<std::uint32_t>(index);
        return index < spans_.lanes.size() ? std::optional(lane) : std::nullopt;
    }
    [[nodiscard]] int height(const TrackMetrics& metrics) const override {
        return TrackMetrics::margin + heightOfSpans(metrics);
    }
    void addContents(TrackContents& contents) const override {
        if (!pairs_)
            contents.spanTracks.insert(first_.owner);
    }
    void fillMenu(QMenu& menu, const Pointed& pointed) const override {
        Track::fillMenu(menu, pointed);
        if (pairs_)
            menu.addAction("Remove These Pairs", &session_,
                           [this, id = pairs_->recipe] { session_.recipes.remove(id); });
    }

private:
    [[nodiscard]] std::size_t depthCount() const override { return spans_.lanes.size(); }

    LaneRef first_;
    const SpanTrack& spans_;
    std::optional<TrackRecipes::Pairs> pairs_;
};

} // namespace

void addFrameTracks(MachineTracks& list, std::size_t process) {
    const Trace& trace = list.session.trace();
    for (const SpanKind kind : {SpanKind::ExpectedFrame, SpanKind::ActualFrame}) {
        for (const std::uint32_t index : trace.processes[process].spanTracks) {
            if (trace.spanTracks[index].kind == kind)
                list.add<SpansTrack>(list.processes[process], LaneRef::ofTrack(trace, index, 0));
        }
    }
}

void addSpanTracks(MachineTracks& list) {
    const Trace& trace = list.session.trace();
    std::vector<std::uint32_t> order(trace.spanTracks.size());
    std::iota(order.begin(), order.end(), 0);
    // Every CPU has its kinds in the same order.
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) {
        return trace.spanTracks[index].cpu == noCpu ? SpanKind() : trace.spanTracks[index].kind;
    });
    for (const std::uint32_t index : order) {
        const SpanTrack& spans = trace.spanTracks[index];
        if (holdsFrames(LaneRef::ofTrack(trace, index, 0)) && spans.process != noProcess)
            continue;
        list.add<SpansTrack>(spans.thread != noThread && spans.cpu == noCpu
                                 ? list.threads[spans.thread]
                                 : list.ownerOf(spans.cpu, spans.process),
                             LaneRef::ofTrack(trace, index, 0));
    }
    QObject::connect(&list.session.recipes, &TrackRecipes::pairsChanged, &list, [&list, &trace] {
        if (const auto& pairs = list.session.recipes.latestPairs()) {
            list.addForRecipe(pairs->recipe, 1, [&](std::size_t) {
                return list.add<SpansTrack>(list.plotsAndPairs, pairs->lane(trace, 0), pairs);
            });
        }
    });
}

} // namespace wakeline
