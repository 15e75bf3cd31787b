#include "views/panels/selection_answers.h"

#include "model/reports/results.h"
#include "model/tables/binder_totals.h"
#include "model/tables/summaries.h"
#include "views/common/wording.h"

namespace wakeline {
namespace {

bool hasSchedule(const Trace& /*trace*/, const Area& area) {
    return !area.tracks.cpus.empty() || !area.tracks.threads.empty();
}

bool hasSpanTracks(const Trace& trace, const Area& area) {
    return hasSchedule(trace, area) || !area.tracks.spanTracks.empty();
}

bool hasFrequencies(const Trace& trace, const Area& area) {
    return !area.tracks.cpus.empty() || std::ranges::any_of(area.tracks.counters, [&](std::uint32_t index) {
        return trace.counters[index].cpu != noCpu;
    });
}

bool hasIdleStates(const Trace& /*trace*/, const Area& area) {
    return !area.tracks.cpus.empty() || !area.tracks.idleCpus.empty();
}

bool hasSeries(const Trace& /*trace*/, const Area& area) {
    return !area.tracks.cpus.empty() || !area.tracks.counters.empty() || !area.plots.empty();
}

/// The area's own threads, and those that ran on its CPUs or waited for them.
TrackChoice threadsOfArea(const Trace& trace, const Area& area, const RangeTotals& totals, Job& job) {
    TrackChoice tracks = area.tracks;
    if (!tracks.cpus.empty()) {
        const RangeTotals narrowed =
            inStage(job, 0.3, [&] { return narrowedTo(trace, totals, area.tracks, job); });
        for (const RangeTotals::ThreadTotals& thread : narrowed.threads)
            tracks.threads.insert(thread.thread);
    }
    return tracks;
}

QString whyNoThreads(const Trace& trace, const char* otherwise = "No thread ran or waited here.") {
    return trace.hasSwitches ? otherwise : qt(whyNoWaits(trace, {}));
}

void revealThread(Session& session, ThreadId thread) {
    emit session.selection.revealRequested(LaneRef::states(thread));
}

AreaAnswer answerThreads(const Shared<Trace>& trace, const Area& area, const RangeTotals& totals, Job& job) {
    const auto narrowed = share(narrowedTo(*trace, totals, area.tracks, job));
    return {threadUsageRows(trace, narrowed),
            [narrowed](Session& session, std::size_t row) {
                revealThread(session, narrowed->threads[row].thread);
            },
            whyNoThreads(*trace)};
}

AreaAnswer answerProcesses(const Shared<Trace>& trace, const Area& area, const RangeTotals& totals,
                           Job& job) {
    const auto usage = share(usageByProcess(*trace, narrowedTo(*trace, totals, area.tracks, job)));
    return {processUsageRows(trace, usage, area.range.length()),
            [usage](Session& session, std::size_t row) {
                revealThread(session, session.trace().processes[(*usage)[row].process].leader);
            },
            whyNoThreads(*trace)};
}

AreaAnswer answerStates(const Shared<Trace>& trace, const Area& area, const RangeTotals& totals, Job& job) {
    const auto usage = share(usageByState(*trace, area.range, job, threadsOfArea(*trace, area, totals, job)));
    return {stateTotalsForm().rows(trace, usage),
            [usage](Session& session, std::size_t row) { revealThread(session, (*usage)[row].thread); },
            whyNoThreads(*trace)};
}

AreaAnswer answerSpans(const Shared<Trace>& trace, const Area& area, const RangeTotals& /*totals*/,
                       Job& job) {
    const auto usage = share(usageBySpan(*trace, area.range, area.tracks, job));
    return {
        spanUsageRows(trace, usage),
        [usage](Session& session, std::size_t row) { session.selection.goToInterval((*usage)[row].longest); },
        "No span lies here. Programs make them by writing B|pid|name and E to trace_marker."};
}

AreaAnswer answerBinder(const Shared<Trace>& trace, const Area& area, const RangeTotals& /*totals*/,
                        Job& job) {
    const auto usage = share(usageByServer(*trace, area.range, area.tracks, job));
    return {
        binderTotalsForm().rows(trace, usage),
        [usage](Session& session, std::size_t row) { session.selection.goToInterval((*usage)[row].longest); },
        "No binder call lies here. They come from binder_transaction and binder_transaction_received."};
}

AreaAnswer answerCpus(const Shared<Trace>& trace, const Area& area, const RangeTotals& /*totals*/, Job& job) {
    const auto usage = share(usageByCpu(*trace, area.range, area.tracks, job));
    const auto follow = [usage](Session& session, std::size_t row) {
        const LaneRef slices = LaneRef::slices((*usage)[row].cpu);
        if (const auto index = laneOf(session.trace(), slices).intervalAt((*usage)[row].longestStart))
            session.selection.goToInterval({slices, *index});
    };
    return {cpuUsageForm().rows(trace, usage), follow, whyNoThreads(*trace, "No thread ran here.")};
}

AreaAnswer answerResidency(const Shared<Trace>& trace, const SummaryForm<Residency>& form,
                           std::vector<Residency> found, const QString& emptyText) {
    const auto residency = share(std::move(found));
    const auto follow = [residency](Session& session, std::size_t row) {
        if (const Residency& entry = (*residency)[row]; entry.value) {
            session.navigator.zoomAround(entry.longest);
            emit session.selection.revealRequested(LaneRef::slices(entry.cpu));
        }
    };
    return {form.rows(trace, residency), follow, emptyText};
}

AreaAnswer answerFrequency(const Shared<Trace>& trace, const Area& area, const RangeTotals& /*totals*/,
                           Job& job) {
    return answerResidency(trace, frequencyResidencyForm(),
                           frequencyResidency(*trace, area.range, area.tracks, job),
                           "No CPU here has a known frequency. It comes from the event cpu_frequency.");
}

AreaAnswer answerIdle(const Shared<Trace>& trace, const Area& area, const RangeTotals& /*totals*/, Job& job) {
    return answerResidency(trace, idleResidencyForm(), idleResidency(*trace, area.range, area.tracks, job),
                           "No CPU here has known idle states. They come from the event cpu_idle.");
}

void turnIntoMegahertz(CounterTotals& frequency) {
    frequency.name += " (MHz)";
    frequency.lowest = Cell::ofReal(frequency.lowest.real() / 1000);
    frequency.highest = Cell::ofReal(frequency.highest.real() / 1000);
    if (frequency.mean)
        *frequency.mean /= 1000;
}

AreaAnswer answerCounters(const Shared<Trace>& trace, const Area& area, const RangeTotals& /*totals*/,
                          Job& job) {
    std::vector<CounterTotals> all;
    for (const TrackContents::Plot& plot : area.plots) {
        if (auto totals = totalsOfSeries(*trace, plot.name, *plot.series, area.range, job))
            all.push_back(std::move(*totals));
    }
    for (CounterTotals& totals : counterTotals(*trace, area.range, area.tracks, job)) {
        if (totals.counter->cpu != noCpu)
            turnIntoMegahertz(totals);
        all.push_back(std::move(totals));
    }
    const auto found = share(std::move(all));
    return {counterTotalsForm().rows(trace, found),
            [found](Session& session, std::size_t row) {
                session.selection.goToEvent((*found)[row].highestEvent);
            },
            "No counter or plot has a value here. To plot a field, right-click it in Events."};
}

AreaAnswer answerWakers(const Shared<Trace>& trace, const Area& area, const RangeTotals& totals, Job& job) {
    const auto wakers = share(wakerTotals(*trace, area.range, threadsOfArea(*trace, area, totals, job), job));
    const auto follow = [wakers](Session& session, std::size_t row) {
        session.selection.goToInterval({LaneRef::states((*wakers)[row].thread), (*wakers)[row].longestState});
    };
    const std::string reason = whyNoWaits(*trace, {});
    return {wakersForm().rows(trace, wakers), follow,
            reason.empty() ? "No thread was woken here." : qt(reason)};
}

AreaAnswer answerActivations(const Shared<Trace>& trace, const Area& area, const RangeTotals& totals,
                             Job& job) {
    const auto found = share(totalsOfActivations(
        listActivations(*trace, area.range, threadsOfArea(*trace, area, totals, job), job)));
    const auto follow = [found](Session& session, std::size_t row) {
        if (const std::optional<Activation>& slowest = (*found)[row].slowest)
            session.navigator.zoomAround(slowest->times);
        revealThread(session, (*found)[row].thread);
    };
    return {activationTotalsForm().rows(trace, found), follow, whyNoThreads(*trace)};
}

} // namespace

std::vector<AreaQuestion> areaQuestions(const Trace& trace) {
    std::vector questions{
        AreaQuestion{"Threads", hasSchedule, answerThreads},
        AreaQuestion{"Processes", hasSchedule, answerProcesses},
        AreaQuestion{"States", hasSchedule, answerStates},
        AreaQuestion{"Spans", hasSpanTracks, answerSpans},
        AreaQuestion{"By CPU", hasSchedule, answerCpus},
        AreaQuestion{"Frequency", hasFrequencies, answerFrequency},
        AreaQuestion{"Idle", hasIdleStates, answerIdle},
        AreaQuestion{"Counters", hasSeries, answerCounters},
        AreaQuestion{"Wakers", hasSchedule, answerWakers},
        AreaQuestion{"Activations", hasSchedule, answerActivations},
    };
    if (!trace.flows.empty())
        questions.push_back({"Binder", hasSchedule, answerBinder});
    return questions;
}

} // namespace wakeline
