#pragma once

#include "views/tracks/track_list.h"

namespace wakeline {

/// A phone's statistics are thousands of counters, which would bury the threads. This puts them under
/// headings that start collapsed.
class CounterGroups {
public:
    explicit CounterGroups(MachineTracks& list) : list_(list) {}

    /// The track to put the counter under.
    Track* parentOf(const Counter& counter);

private:
    Track* groupUnder(Track* parent, const std::string& name);

    MachineTracks& list_;
    std::map<std::pair<Track*, std::string>, Track*> groups_;
};

} // namespace wakeline
