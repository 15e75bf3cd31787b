#pragma once

#include "model/analysis/breakdown.h"
#include "model/analysis/findings/causes.h"
#include "model/analysis/findings/harm.h"

#include <set>

namespace wakeline {

/// An app's start, or one of its frames.
struct AppWork {
    IntervalRef span;
    Breakdown breakdown;
    /// Of a frame.
    std::optional<Duration> expected = {};
    std::string jank = {};
};

/// One time that a thread was harmed.
struct Episode {
    Harm harm;
    /// From its first stall to its last.
    TimeRange times;
    /// The longest of them.
    StateRef state;
    /// Set for an app's start or frame, whose `times` are its span's and which has no `state`.
    std::shared_ptr<const AppWork> work = {};

    /// What to select for it.
    [[nodiscard]] IntervalRef interval() const {
        return work ? work->span : IntervalRef{LaneRef::states(state.thread), state.index};
    }
};

/// One thread's harm from one cause.
struct Finding {
    ThreadId thread = 0;
    Rhythm rhythm;
    const StallCause* cause = nullptr;
    /// In time order.
    std::vector<Episode> episodes = {};
    std::size_t worst = 0;
    /// Of the worst episode.
    Diagnosis diagnosis = {};
    std::int64_t missedPeriods = 0;
    /// How many periods there were in all, if it has any, or how many frames its app drew.
    std::int64_t periods = 0;
    double weight = 0;
    /// Of an app: its package or process, the tracks of its start or frames, and "cold", "warm" or "hot".
    std::string app = {};
    std::vector<LaneRef> appTracks = {};
    std::string_view kindOfStart = {};
    /// An app start that took no longer than Android allows. It is news, but no fault.
    bool isOrdinary = false;

    [[nodiscard]] const Episode& worstEpisode() const { return episodes[worst]; }
    [[nodiscard]] Symptom symptom() const {
        const Symptom symptom = worstEpisode().harm.symptom;
        return symptom == Symptom::Stall && missedPeriods != 0 ? Symptom::MissedPeriods : symptom;
    }
};

struct FindingQuery {
    /// An episode that touches it counts whole. What is usual is judged on all that is loaded.
    TimeRange range = {};
    /// Absent for all.
    std::optional<std::set<ThreadId>> threads = {};
};

struct Findings {
    /// App starts in their order, then janky frames, and then the rest, each with the most harmful first.
    std::vector<Finding> ranked;
    /// The threads that were looked at.
    std::size_t threads = 0;
    std::size_t periodicThreads = 0;
    std::size_t realTimeThreads = 0;
    std::uint64_t activations = 0;
    std::uint64_t frames = 0;

    void addChecked(const Findings& other) {
        threads += other.threads;
        periodicThreads += other.periodicThreads;
        realTimeThreads += other.realTimeThreads;
        activations += other.activations;
        frames += other.frames;
    }
};

/// Reads the trace's file around the episodes, and may throw Error. A clock that counts ticks gives none.
Findings diagnose(const Trace& trace, const FindingQuery& query, Job& job);

/// Findings of two runs are the same if they have the same cause and a thread of the same name.
struct FindingChanges {
    /// Each with its rank in its own run.
    std::vector<std::pair<std::size_t, Finding>> added;
    std::vector<std::pair<std::size_t, Finding>> gone;
};

FindingChanges compareFindings(const Trace& before, TimeRange beforeRange, const Trace& after,
                               TimeRange afterRange, Job& job);

} // namespace wakeline
