#pragma once

#include "views/session/session.h"

namespace wakeline {

/// What a user has set up on a trace, in a form that outlives it. docs/window.md describes the file.
struct Workspace {
    static constexpr int version = 1;

    /// Tells one capture from the next, whatever their files are called.
    struct Capture {
        std::uint64_t events = 0;
        TimeRange times{0, 0};

        static Capture of(const Trace& trace) { return {trace.events.size(), trace.times}; }
        bool operator==(const Capture&) const = default;
    };

    /// A track by what stays the same from run to run, and by a number that does not.
    struct Pin {
        std::string kind;
        std::string name;
        /// The name of its process, thread or CPU.
        std::string owner;
        /// The tid or the pid, which picks among equals in the same capture.
        std::int64_t id = 0;
    };

    Capture capture;
    TimeRange view;
    std::string search;
    bool filters = false;
    std::vector<Pin> pins;
    std::vector<TrackRecipes::Recipe> recipes;
    std::vector<Bookmark> bookmarks;

    /// Throws Error, with a sentence that names the file, if it is damaged or from a later release.
    static Workspace read(const std::string& path);
    [[nodiscard]] std::string json() const;
};

} // namespace wakeline
