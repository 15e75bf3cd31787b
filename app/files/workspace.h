#pragma once

#include "views/session/desk.h"

namespace wakeline {

/// The objects of a desk, in a form that outlives it. docs/window.md describes the file.
struct Workspace {
    static constexpr int version = 1;

    /// Tells one capture from the next, whatever their files are called.
    struct Capture {
        std::uint64_t events = 0;
        TimeRange times{0, 0};

        static Capture of(const Trace& trace) { return {trace.events.size(), trace.times}; }
        /// Whether the trace is this capture, whole or in part, or what this capture has since grown into.
        [[nodiscard]] bool isIn(const Trace& trace) const {
            // Older workspaces take all the machines of a report for one trace.
            if (times == trace.machine.timesOfFile)
                return true;
            // What was the last event is still there. A part that lies elsewhere cannot tell.
            return times.start == trace.times.start && times.end <= trace.times.end &&
                   (times.end == trace.times.end || !trace.loadedTimes().contains(times.end) ||
                    trace.events.within({times.end, times.end}).size() != 0);
        }
        bool operator==(const Capture&) const = default;
    };

    struct SavedSelection {
        std::optional<TimeRange> range;
        std::set<std::uint32_t> cpus;
        std::set<Tid> tids;
        std::optional<EventId> event;
        /// Where the event's interval lies, if one is selected: its track, and which of that track's lanes.
        std::optional<TrackName> track;
        std::size_t lane = 0;
        /// The selected tracks of all other kinds.
        std::vector<TrackName> otherTracks = {};
        bool tracksWereDragged = false;
        /// Whether the one selected thread was clicked for its summary.
        bool showsThread = false;
        /// As Session::storedName().
        std::string machine = {};
    };
    struct SavedRecipe {
        TrackRecipes::Recipe recipe;
        std::string machine = {};
    };
    /// As TrackTree::Top.
    struct SavedTop {
        TrackName track;
        int offset = 0;
    };

    Capture capture;
    TimeRange view;
    SavedSelection selection;
    Search::Query search;
    std::vector<Bookmark> bookmarks;
    std::vector<SavedRecipe> recipes;
    TrackTree::Options trackOptions;
    std::vector<TrackTree::Choice> trackChoices;
    std::optional<SavedTop> top = {};
    Queries::State queries = {};
    Panes::State panes = {};
    /// The traces beside the first, which whoever applies the workspace loads beforehand.
    std::vector<TraceFile> added = {};

    static Workspace of(const Desk& desk);
    /// Adds its pins, added tracks, queries and bookmarks to what the desk has, and sets the rest. Returns
    /// sentences on what does not fit this trace, or nothing.
    QString applyTo(Desk& desk) const;

    /// Those of `added` if it is of that capture. One that is no longer where it was may lie beside the
    /// first.
    [[nodiscard]] std::vector<TraceFile> addedTo(const Trace& first) const;

    /// With the parts of `after` that differ from `before` in place of its own.
    [[nodiscard]] Workspace withChanges(const Workspace& before, const Workspace& after) const;

    /// Throws Error, with a sentence that names the file, if it is damaged or from a later release.
    static Workspace read(const std::string& path);
    [[nodiscard]] std::string json() const;
};

} // namespace wakeline
