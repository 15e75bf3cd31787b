#include "views/tables/narrowing_menu.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// Whether the filter holds any name that the thread has had, or its tid.
bool threadMatches(const Trace& trace, const Thread& thread, const TextMatcher& filter) {
    std::string label;
    const auto labelMatches = [&](NameId name) {
        appendNumber(label.assign(trace.strings.names[name]).append(" "), thread.tid);
        return filter.matches(label);
    };
    return thread.names.empty() ? labelMatches(noName)
                                : std::ranges::any_of(thread.names, labelMatches, &Thread::Name::name);
}

/// The samples of all threads, which are listed once a frame has asked for those of one.
class SampleLists {
public:
    explicit SampleLists(Session& session) : session_(session), lists_(session) {}

    /// Empty until they are there.
    std::span<const EventId> of(ThreadId thread) {
        const ByThread* lists = lists_.find(0);
        return lists != nullptr ? (*lists)[thread] : std::span<const EventId>();
    }
    void prepare() {
        lists_.prepare([trace = session_.sharedTrace()](const std::vector<int>&, Job& job) {
            std::vector<ByThread> lists{ByThread(trace->threads.size())};
            for (const StackSet::Entry& sample : listSamples(*trace, job)) {
                if (sample.thread != noThread)
                    lists.front()[sample.thread].push_back(sample.event);
            }
            return lists;
        });
    }

private:
    using ByThread = std::vector<std::vector<EventId>>;

    Session& session_;
    OnDemand<int, ByThread> lists_;
};

/// A thread's states, wakeups and samples, and below them a lane for each depth of its spans.
class ThreadTrack : public Track {
public:
    /// `samples` is null if the trace has none.
    ThreadTrack(Session& session, ThreadId id, std::shared_ptr<SampleLists> samples)
        : Track(session, "thread", Style::OneLine), id_(id), thread_(trace_.threads[id]),
          samples_(std::move(samples)) {}

    [[nodiscard]] Title title() const override {
        return {threadName(trace_, id_), QString::number(thread_.tid), id_};
    }
    [[nodiscard]] TrackName ownName() const override {
        return {kind(), nameOfThread(trace_, id_), {}, thread_.tid};
    }
    [[nodiscard]] Description details() const override { return describeThread(trace_, id_); }
    [[nodiscard]] bool matches(const TextMatcher& filter) const override {
        return threadMatches(trace_, thread_, filter);
    }
    [[nodiscard]] bool existsDuring(EventRange events) const override { return thread_.existsDuring(events); }
    void addContents(TrackContents& contents) const override { contents.members.threads.insert(id_); }
    [[nodiscard]] std::optional<LaneRef> lane(std::size_t index) const override {
        if (index > thread_.spans.size())
            return std::nullopt;
        return index == 0 ? LaneRef::states(id_) : LaneRef::spans(id_, static_cast<std::uint32_t>(index - 1));
    }
    [[nodiscard]] bool startsCollapsed() const override { return thread_.spans.size() > deepestOpenAtFirst; }
    [[nodiscard]] int height(const TrackMetrics& metrics) const override {
        return metrics.states + heightOfSpans(metrics);
    }
    [[nodiscard]] std::pair<int, int> placeOfLane(std::size_t index, const TrackMetrics& metrics,
                                                  int trackHeight) const override {
        if (index == 0)
            return {3, (thread_.spans.empty() ? trackHeight : metrics.states) - 5};
        const auto [top, height] = placeOfSpans(index - 1, metrics, trackHeight - metrics.states);
        return {metrics.states + top, height};
    }

    void paint(TrackPainter& painter, const TrackArea& area) const override {
        Track::paint(painter, area);
        if (session_.search.filter() == nullptr)
            paintWakeups(painter, area.band(area.lanes.front()));
        if (samples_)
            paintSamples(painter, area.band(area.lanes.front()));
    }
    void prepare() override {
        if (samples_)
            samples_->prepare();
    }
    [[nodiscard]] Pointed hitTest(const Probe& probe) const override {
        constexpr int wakeupMarkHeight = 6;
        Pointed pointed = Track::hitTest(probe);
        const EventRange near = trace_.events.within(probe.near);
        const std::size_t first =
            thread_.wakeups.countWhile([&](EventId event) { return event < near.first; });
        if (probe.y < wakeupMarkHeight &&
            thread_.wakeups.countWhile([&](EventId event) { return event < near.last; }) == first + 1)
            pointed.event = thread_.wakeups[first];
        const auto [top, height] = placeOfLane(0, probe.metrics, probe.height);
        if (samples_ && probe.y >= top + height - sampleMarkHeight && probe.y <= top + height + 1) {
            const std::span<const EventId> samples = samples_->of(id_);
            if (const auto sample = std::ranges::lower_bound(samples, near.first);
                sample != samples.end() && *sample < near.last)
                pointed = {.event = *sample};
        }
        return pointed;
    }
    void fillMenu(QMenu& menu, const Pointed& /*pointed*/) const override {
        addThreadNarrowing(menu, session_, id_);
    }

private:
    static constexpr int sampleMarkHeight = 4;

    [[nodiscard]] std::size_t depthCount() const override { return thread_.spans.size(); }

    /// A tick in each column that has any, along the foot of the states.
    void paintSamples(const TrackPainter& painter, const Band& band) const {
        const std::span<const EventId> samples = samples_->of(id_);
        const auto xOf = [&](EventId event) { return band.scale.x(trace_.events.time(event)); };
        const int height = painter.pixels(sampleMarkHeight);
        for (auto sample = std::ranges::lower_bound(samples, 0.0, {}, xOf);
             sample != samples.end() && xOf(*sample) < band.canvas.width();) {
            const int x = static_cast<int>(xOf(*sample));
            band.canvas.fill({x, band.top + band.height - height, painter.pixels(1), height},
                             painter.theme().text);
            sample =
                std::ranges::lower_bound(sample + 1, samples.end(), x + 2.0 * painter.pixels(1), {}, xOf);
        }
    }

    void paintWakeups(const TrackPainter& painter, const Band& band) const {
        const Column<EventId>& wakeups = thread_.wakeups;
        const TimeRange visible = band.scale.visible();
        const std::size_t first =
            wakeups.countWhile([&](EventId event) { return trace_.events.time(event) < visible.start; });
        const std::size_t last =
            wakeups.countWhile([&](EventId event) { return trace_.events.time(event) <= visible.end; });
        // Marks that would merge into a band say nothing, so they appear as the user zooms in.
        if (last - first > static_cast<std::size_t>(band.canvas.width() / painter.pixels(16)))
            return;
        const auto xOf = [&](std::size_t index) {
            return qRound(band.scale.x(trace_.events.time(wakeups[index])));
        };
        const Theme& theme = painter.theme();
        const int top = band.top - painter.pixels(2);
        const int width = painter.pixels(11);
        for (std::size_t index = first; index < last; ++index) {
            // Triangles that touch would make a blob, so those of a burst shrink to ticks.
            if (const int x = xOf(index); (index > first && x - xOf(index - 1) < width) ||
                                          (index + 1 < last && xOf(index + 1) - x < width))
                band.canvas.fill({x, top, painter.pixels(1), painter.pixels(3)},
                                 blend(theme.background, theme.dimText, 170));
            else
                band.canvas.triangle(x, top, painter.pixels(4), theme.dimText);
        }
    }

    ThreadId id_;
    const Thread& thread_;
    std::shared_ptr<SampleLists> samples_;
};

class ProcessHeading : public ActiveHeading {
public:
    ProcessHeading(Session& session, const Process& process)
        : ActiveHeading(session, "process", ""), process_(process) {}

    [[nodiscard]] Title title() const override {
        return {oneLine(qt(nameOfProcess(trace_, process_))),
                process_.pid == unknownTid ? QString() : QString::number(process_.pid)};
    }
    [[nodiscard]] TrackName ownName() const override {
        return {kind(), nameOfProcess(trace_, process_), {}, trace_.threads[process_.leader].tid};
    }
    [[nodiscard]] QString note(const TrackList& /*list*/) const override {
        return qt(counted(process_.threads.size(), "thread"));
    }
    [[nodiscard]] Description details() const override {
        return {title().name,
                {{"Process id", title().detail}, {"Threads", QString::number(process_.threads.size())}}};
    }
    [[nodiscard]] bool matches(const TextMatcher& filter) const override {
        return threadMatches(trace_, trace_.threads[process_.leader], filter) ||
               filter.matches(process_.name);
    }
    [[nodiscard]] bool existsDuring(EventRange events) const override {
        return std::ranges::any_of(
            process_.threads, [&](ThreadId thread) { return trace_.threads[thread].existsDuring(events); });
    }

private:
    const Process& process_;
};

} // namespace

void addThreadTracks(MachineTracks& list) {
    const Trace& trace = list.session.trace();
    const auto samples =
        trace.stacks.roles().hasSamples ? std::make_shared<SampleLists>(list.session) : nullptr;
    Track* group =
        list.session.desk.hasSeveral() ? list.add<Heading>(nullptr, "heading", "Threads") : nullptr;
    for (std::size_t index = 0; index < trace.processes.size(); ++index) {
        const Process& process = trace.processes[index];
        const Thread& leader = trace.threads[process.leader];
        // The idle task shows as empty space on the CPUs, and needs a track only for its markers.
        if (process.leader == idleThread && leader.spans.empty() && leader.spanTracks.empty())
            continue;
        if (process.threads.size() > 1 || !process.spanTracks.empty() || !process.counters.empty())
            list.processes[index] = list.add<ProcessHeading>(group, process);
        addFrameTracks(list, index);
        for (const ThreadId thread : process.threads)
            list.threads[thread] = list.add<ThreadTrack>(
                list.processes[index] != nullptr ? list.processes[index] : group, thread, samples);
    }
}

} // namespace wakeline
