#include "model/analysis/latency.h"
#include "views/tables/narrowing_menu.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// Who ran on a CPU. Its details are its children.
class CpuTrack : public Track {
public:
    CpuTrack(Session& session, std::uint32_t cpu) : Track(session, "cpu", Style::OneLine), cpu_(cpu) {}

    [[nodiscard]] Title title() const override { return {qt(labelOfCpu(cpu_))}; }
    [[nodiscard]] QString note(const TrackList& /*list*/) const override {
        return trace_.hasSwitches && trace_.cpus[cpu_].slices.empty() &&
                       trace_.cpus[cpu_].gaps.within({}).empty()
                   ? "No switch was recorded on this CPU."
                   : "";
    }
    [[nodiscard]] std::optional<LaneRef> lane(std::size_t index) const override {
        return index == 0 ? std::optional(LaneRef::slices(cpu_)) : std::nullopt;
    }
    void addContents(TrackContents& contents) const override { contents.members.cpus.insert(cpu_); }
    /// Without a schedule, its details are all that a CPU has to show.
    [[nodiscard]] bool startsCollapsed() const override { return trace_.hasSwitches; }
    [[nodiscard]] int height(const TrackMetrics& metrics) const override { return metrics.cpu; }
    [[nodiscard]] int titleHeight(const TrackMetrics& metrics) const override { return metrics.cpu; }
    [[nodiscard]] std::pair<int, int> placeOfLane(std::size_t /*index*/, const TrackMetrics& /*metrics*/,
                                                  int trackHeight) const override {
        return {2, trackHeight - 5};
    }

    void paint(TrackPainter& painter, const TrackArea& area) const override {
        const Band band = area.band(area.lanes.front());
        if (trace_.cpus[cpu_].slices.empty())
            paintEventTicks(painter, band);
        Track::paint(painter, area);
        if (const auto filter = session_.search.filter();
            session_.search.hits() != nullptr && (filter == nullptr || !filter->fits(Table::Slices)))
            paintHits(painter, band);
    }
    void paintGaps(TrackPainter& painter, const Band& band) const override {
        painter.paintGaps(trace_.cpus[cpu_].gaps, band, true);
    }

    [[nodiscard]] Pointed hitTest(const Probe& probe) const override {
        constexpr EventId mostScanned = 100000;
        Pointed pointed = Track::hitTest(probe);
        const EventRange ticks =
            trace_.cpus[cpu_].slices.empty() ? trace_.events.within(probe.near) : EventRange();
        for (EventId offset = 0; !pointed.event && offset < std::min(ticks.size(), mostScanned); ++offset) {
            if (trace_.origin(ticks.first + offset).cpu == cpu_)
                pointed.event = ticks.first + offset;
        }
        if (!trace_.cpus[cpu_].gaps.within({probe.time, probe.time}).empty()) {
            const auto gap = std::ranges::find_if(trace_.gaps, [&](const Gap& one) {
                return one.origin.cpu == cpu_ && one.times.contains(probe.time);
            });
            pointed.gap = gap == trace_.gaps.end() ? nullptr : &*gap;
        }
        return pointed;
    }
    void fillMenu(QMenu& menu, const Pointed& pointed) const override {
        Track::fillMenu(menu, pointed);
        addCpuNarrowing(menu, session_, cpu_);
    }

private:
    /// With no switches to show, a CPU's track still shows when it had events.
    void paintEventTicks(const TrackPainter& painter, const Band& band) const {
        constexpr EventId mostSamples = 50000;
        const EventRange events = trace_.events.within(band.scale.visible());
        const std::vector<Origin>& origins = trace_.info().origins;
        if (std::ranges::find(origins, cpu_, &Origin::cpu) == origins.end())
            return;
        int lastX = -1;
        for (std::size_t event = events.first; event < events.last;
             event += events.size() / mostSamples + 1) {
            if (origins[trace_.events.origin(static_cast<EventId>(event))].cpu != cpu_)
                continue;
            const int x = static_cast<int>(band.scale.x(trace_.events.time(static_cast<EventId>(event))));
            if (std::exchange(lastX, x) != x)
                band.canvas.fill(
                    {x, band.top + band.height / 3, painter.pixels(1), band.height - band.height / 3},
                    painter.theme().dimText);
        }
    }

    /// Marks hits on their CPU while they are few enough to tell apart. The ruler always marks them.
    void paintHits(const TrackPainter& painter, const Band& band) const {
        const HitSet& hits = *session_.search.hits();
        EventRange events = trace_.events.within(band.scale.visible());
        if (hits.countBefore(events.last) - hits.countBefore(events.first) >
            static_cast<std::size_t>(band.canvas.width()))
            return;
        while (const auto hit = hits.firstIn(events)) {
            events.first = *hit + 1;
            if (trace_.origin(*hit).cpu != cpu_)
                continue;
            const int x = qRound(band.scale.x(trace_.events.time(*hit)));
            band.canvas.triangle(x, band.top - painter.pixels(2), painter.pixels(7),
                                 blend(painter.theme().hit, qRgb(0, 0, 0), 140));
            band.canvas.triangle(x, band.top - painter.pixels(1), painter.pixels(5), painter.theme().hit);
        }
    }

    std::uint32_t cpu_;
};

class CpuHeading : public ActiveHeading {
public:
    explicit CpuHeading(Session& session) : ActiveHeading(session, "heading", "CPUs") {}

    [[nodiscard]] Title title() const override { return {"CPUs", QString::number(trace_.cpus.size())}; }
    [[nodiscard]] QString note(const TrackList& list) const override {
        if (machine() == 0)
            return noteOnTracks(list);
        QString times = qt(sayAlignment(trace_));
        times[0] = times[0].toUpper();
        return times + ". " + noteOnTracks(list);
    }

private:
    [[nodiscard]] QString noteOnTracks(const TrackList& list) const {
        if (const std::size_t absent = machine() == 0 ? list.absentThreads() : 0; absent != 0)
            return qt("Hidden: " + counted(absent, "thread") +
                      " from before or after this range. H shows them.");
        if (const std::size_t blank = trace_.cpus.size() - children().size();
            blank != 0 && trace_.hasSwitches)
            return qt("Left out: " + counted(blank, "CPU") + " with no events.");
        return (trace_.hasSwitches ? "" : "Ticks mark events. ") + qt(whyNoWaits(trace_, {}));
    }
};

} // namespace

void addCpuTracks(MachineTracks& list) {
    const Trace& trace = list.session.trace();
    std::set<std::uint32_t> recorded;
    for (const Origin origin : trace.info().origins)
        recorded.insert(origin.cpu);
    Track* heading = list.add<CpuHeading>(nullptr);
    for (std::uint32_t number = 0; number < trace.cpus.size(); ++number) {
        // CPUs of which the trace says nothing get no track.
        if (const Cpu& cpu = trace.cpus[number]; recorded.contains(number) || !cpu.slices.empty() ||
                                                 !cpu.spanTracks.empty() || !cpu.counters.empty() ||
                                                 !cpu.idle.events.empty() || !cpu.gaps.within({}).empty())
            list.cpus[number] = list.add<CpuTrack>(heading, number);
    }
}

void toggleCpuDetails(Session& session) {
    TrackTree& tree = session.tracks;
    const auto& item = session.selection.item();
    const auto wait = session.selection.wait();
    const LaneRef lane = LaneRef::slices(wait   ? wait->cpu.value_or(noCpu)
                                         : item ? session.trace().origin(item->event).cpu
                                                : noCpu);
    if (TrackNode* track = session.trackOf(lane)) {
        tree.setCollapsed(*track, !tree.isCollapsed(*track));
        emit session.selection.revealRequested(lane);
        return;
    }
    for (std::uint32_t cpu = 0; cpu < session.trace().cpus.size(); ++cpu) {
        if (const TrackNode* first = session.trackOf(LaneRef::slices(cpu)))
            return tree.setAllCollapsed(first->kind(), !tree.isCollapsed(*first));
    }
}

} // namespace wakeline
