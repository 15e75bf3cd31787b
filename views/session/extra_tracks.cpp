#include "views/session/extra_tracks.h"

#include "model/analysis/run_queues.h"

namespace wakeline {
namespace {

std::map<TrackId, Series> workOut(const Trace& trace, const std::vector<TrackId>& tracks, Job& job) {
    std::map<TrackId, Series> series;
    std::vector<std::uint32_t> runQueues;
    for (const TrackId track : tracks) {
        if (track.kind == TrackId::Kind::Runnable)
            runQueues.push_back(track.index);
        else
            series[track] =
                (track.kind == TrackId::Kind::IdleState ? idleStatesOf : migrationsOf)(trace, track.index);
    }
    std::vector<Series> counts =
        runQueues.empty() ? std::vector<Series>() : runnableCounts(trace, runQueues, job);
    for (std::size_t at = 0; at < counts.size(); ++at)
        series[{TrackId::Kind::Runnable, runQueues[at]}] = std::move(counts[at]);
    return series;
}

} // namespace

ExtraTracks::ExtraTracks(std::shared_ptr<const Trace> trace, unsigned threads)
    : trace_(std::move(trace)), task_(threads) {
    connect(&task_, &BackgroundTask::failed, this, &ExtraTracks::failed);
}

const Series* ExtraTracks::series(TrackId track) const {
    if (track.kind == TrackId::Kind::Counter)
        return &trace_->counters[track.index].series;
    if (track.kind == TrackId::Kind::Plot)
        return added_[track.index].series.get();
    const auto found = cpuSeries_.find(track);
    return found == cpuSeries_.end() ? nullptr : &found->second;
}

const SpanTrack& ExtraTracks::spans(TrackId track) const {
    const Added* added = findAdded(track);
    return added != nullptr ? *added->spans : trace_->spanTracks[track.index];
}

void ExtraTracks::prepare(const std::vector<TrackId>& tracks) {
    std::vector<TrackId> missing;
    for (const TrackId track : tracks) {
        if (track.isCpuSeries() && !cpuSeries_.contains(track) &&
            std::ranges::find(missing, track) == missing.end())
            missing.push_back(track);
    }
    if (missing.empty() || task_.isRunning())
        return;
    task_.start([trace = trace_, missing](Job& job) { return workOut(*trace, missing, job); },
                [this](std::map<TrackId, Series> series) {
                    cpuSeries_.merge(series);
                    emit changed();
                });
}

TrackId ExtraTracks::idOfAdded(std::size_t index) const {
    if (added_[index].series)
        return {TrackId::Kind::Plot, static_cast<std::uint32_t>(index)};
    return {TrackId::Kind::Spans, static_cast<std::uint32_t>(trace_->spanTracks.size() + index)};
}

const ExtraTracks::Added* ExtraTracks::findAdded(TrackId track) const {
    if (track.kind == TrackId::Kind::Spans && track.index >= trace_->spanTracks.size())
        return &added_[track.index - trace_->spanTracks.size()];
    return track.kind == TrackId::Kind::Plot ? &added_[track.index] : nullptr;
}

TrackId ExtraTracks::add(Added track) {
    added_.push_back(std::move(track));
    emit changed();
    return idOfAdded(added_.size() - 1);
}

void ExtraTracks::removeRecipe(int recipe) {
    for (Added& track : added_)
        track.isShown = track.isShown && track.recipe != recipe;
    emit changed();
}

} // namespace wakeline
