#pragma once

#include "views/session/track_tree.h"

#include <unordered_set>

namespace wakeline {

/// Which tracks the text of the track filter keeps. Commas part its terms, and one with `-` before it
/// excludes.
///
/// A term of several words means the first of these that some track fits: one name (`CPU 1`); a track and
/// what it lies under (`player audio`); or a term for each word (`audio hog`).
struct TrackMatches {
    using Tracks = std::unordered_set<const TrackNode*>;

    TrackMatches() = default;
    TrackMatches(const TrackTree& tree, std::string_view text);

    /// True if no term asks for anything.
    bool wantsAll = true;
    Tracks wanted;
    Tracks excluded;
};

} // namespace wakeline
