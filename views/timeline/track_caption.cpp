#include "views/timeline/track_caption.h"

#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"
#include "views/common/wording.h"

namespace wakeline {
namespace {

QString rangeOf(const Series* series, const char* unit = "") {
    if (series == nullptr || series->empty())
        return {};
    const Series::Extremes extremes = series->extremes(0, series->size());
    const auto shortened = [](double value) {
        for (const auto& [size, suffix] : {std::pair(1e12, " T"), {1e9, " G"}, {1e6, " M"}}) {
            if (std::abs(value) >= size && std::abs(value) < 1e15)
                return QString::number(value / size, 'g', 4) + suffix;
        }
        return QString::number(value, 'g', 6);
    };
    return shortened(extremes.lowest) + " to " + shortened(extremes.highest) + unit;
}

TrackCaption captionOfCounter(const Counter& counter) {
    if (counter.cpu == noCpu)
        return {oneLine(qt(counter.name)), rangeOf(&counter.series)};
    const Series::Extremes kilohertz = counter.series.extremes(0, counter.series.size());
    return {qt(counter.name), QStringLiteral("%1 to %2 MHz")
                                  .arg(qRound64(kilohertz.lowest / 1000))
                                  .arg(qRound64(kilohertz.highest / 1000))};
}

} // namespace

TrackCaption TrackCaption::of(const Trace& trace, const ExtraTracks& extras, TrackId track) {
    using enum TrackId::Kind;
    switch (track.kind) {
    case CpuGroup: return {"CPUs", QString::number(trace.cpus.size())};
    case OtherGroup: return {"Other tracks"};
    case AddedGroup: return {"Plots and pairs"};
    case Cpu: return {qt(labelOfCpu(track.index))};
    case Runnable: return {"runnable threads", rangeOf(extras.series(track), " waiting")};
    case IdleState: return {"idle state", "blank while awake"};
    case Migrations: return {"migrations", "out above, in below"};
    case Thread: return {threadName(trace, track.index), QString::number(trace.threads[track.index].tid)};
    case Spans: return {oneLine(qt(extras.spans(track).title))};
    case Counter: return captionOfCounter(trace.counters[track.index]);
    case Plot: return {oneLine(qt(extras.added()[track.index].shortTitle)), rangeOf(extras.series(track))};
    case Process: break;
    }
    const wakeline::Process& process = trace.processes[track.index];
    return {oneLine(qt(nameOfProcess(trace, process))),
            process.pid == unknownTid ? QString() : QString::number(process.pid)};
}

Unit unitOf(const Trace& trace, TrackId track) {
    const bool isFrequency = track.kind == TrackId::Kind::Counter && trace.counters[track.index].cpu != noCpu;
    return isFrequency ? Unit::Kilohertz : Unit::None;
}

std::string sampleText(const Series& series, std::size_t index, Unit unit) {
    return unit == Unit::Kilohertz
               ? QString::number(series.value(index) / 1000, 'g', 15).toStdString() + " MHz"
               : series.text(index);
}

QString noteFor(const Trace& trace, const TrackList& tracks, TrackId track) {
    using enum TrackId::Kind;
    if (track.kind == Process) {
        constexpr qsizetype longestInLabel = 16;
        const QString name = TrackCaption::of(trace, tracks.extras(), track).name;
        return (name.size() > longestInLabel ? name + QStringLiteral("  ·  ") : QString()) +
               qt(counted(trace.processes[track.index].threads.size(), "thread"));
    }
    if (track.isSeries() && tracks.extras().series(track) == nullptr)
        return QStringLiteral("Working it out…");
    if (track.kind == CpuGroup && tracks.absentThreads() != 0)
        return qt("Hidden: " + counted(tracks.absentThreads(), "thread") +
                  " from before or after this range. H shows them.");
    if (const std::size_t blank = track.kind == CpuGroup ? tracks.blankCpus() : 0;
        blank != 0 && trace.hasSwitches)
        return qt("Left out: " + counted(blank, "CPU") + " with no events.");
    if (track.kind == CpuGroup)
        return (trace.hasSwitches ? "" : "Ticks mark events. ") + qt(whyNoWaits(trace, {}));
    if (track.kind == Cpu && trace.hasSwitches && trace.cpus[track.index].slices.empty())
        return "No switch was recorded on this CPU.";
    return {};
}

} // namespace wakeline
