#pragma once

#include "views/tracks/track_list.h"

// What the menus and keys do to tracks.

class QMenu;

namespace wakeline {

/// The selected tracks or, with none, that of the selection. If there is none of either, it says so.
std::vector<TrackNode*> chosenTracks(Session& session);

/// With `groups`, it acts on what they lie under.
void toggleCollapsed(Session& session, std::span<TrackNode* const> tracks, bool groups);
/// Pins them all, or unpins them if all are pinned.
void togglePinned(Session& session, std::span<TrackNode* const> tracks);
void hideTracks(Session& session, std::span<TrackNode* const> tracks);
void showHiddenTracks(Session& session);
/// Among the pins if it is pinned, and else past the next of its siblings that is listed.
void moveTrack(const TrackList& list, TrackNode& track, int direction);
/// Gives the tracks of values among them one scale, and perhaps one row. If that is what they have, it
/// undoes it.
void toggleSharedScale(Session& session, std::span<TrackNode* const> tracks, bool isOverlaid);

/// The commands for a track, which act on all selected tracks if it is one of them.
void addTrackCommands(QMenu& menu, Session& session, Track& track);
/// An entry for each hidden track, which shows it again.
void listHiddenTracks(QMenu& menu, Session& session);

} // namespace wakeline
