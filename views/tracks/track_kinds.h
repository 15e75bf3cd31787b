#pragma once

#include "views/tracks/track_list.h"

#include <array>

namespace wakeline {

/// Adds the tracks of one kind that the trace has, or arranges to add them later.
using TrackKind = void(MachineTracks& list);

TrackKind addPlotTracks, addQueryBarsTracks, addCpuTracks, addThreadTracks, addSpanTracks, addCounterTracks,
    addIdleTracks, addRunnableTracks, addMigrationTracks;

/// Under one parent, tracks lie in this order.
inline constexpr std::array trackKinds{addPlotTracks,   addQueryBarsTracks, addCpuTracks,
                                       addThreadTracks, addSpanTracks,      addCounterTracks,
                                       addIdleTracks,   addRunnableTracks,  addMigrationTracks};

/// A process's frames lie above its threads.
void addFrameTracks(MachineTracks& list, std::size_t process);

/// Of the selection's CPU, or with no selection of all.
void toggleCpuDetails(Session& session);

} // namespace wakeline
