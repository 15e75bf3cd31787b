#pragma once

#include "model/source/facts.h"

#include <string>

// The names that Android gives its markers and its kinds of jank.

namespace wakeline {

MarkerRole roleOfMarker(std::string_view name);

/// `IActivityManager::startService`, from the name of a marker whose role is a client or a server.
std::string_view methodOfMarker(std::string_view name);

/// The frame's token, with which the names of its markers end since Android 12. Empty if there is none.
std::string_view tokenOfMarker(std::string_view name);

/// SurfaceFlinger flips it at each vsync that it sends to apps.
constexpr std::string_view vsyncCounter = "VSYNC-app";

/// What a frame's jank means for those who watch the screen, from the least to the most.
enum class Jank : std::uint8_t {
    None,
    /// It adds latency, or the screen was off, but no animation stutters.
    Mild,
    /// The frame was late or dropped, although its process was in time.
    Downstream,
    /// Its process was too slow.
    Own
};

constexpr std::string_view appDeadlineMissed = "App Deadline Missed";

/// The names of the bits of SurfaceFlinger's `jank_type`, as Perfetto spells them. Empty if there is no jank.
std::string namesOfJank(std::uint32_t bits);

/// An actual frame's span is named by its token, if it has one, and then the names of its jank.
std::string nameOfFrame(std::string_view token, std::string_view jank);
std::string_view tokenOfFrame(std::string_view name);
std::string_view jankOfFrame(std::string_view name);

/// The worst of those named. SurfaceFlinger's own deadline is downstream of all frames but the display's.
Jank worstJankIn(std::string_view names, bool isOfDisplay = false);

} // namespace wakeline
