#pragma once

#include "model/source/android_names.h"
#include "model/trace/rows.h"
#include "views/common/theme.h"

namespace wakeline {

inline bool holdsFrames(LaneRef lane) {
    return lane.track != nullptr &&
           (lane.track->kind == SpanKind::ExpectedFrame || lane.track->kind == SpanKind::ActualFrame);
}

/// Green for a frame that was in time, red if its process was too slow, and amber if it was late all the
/// same.
inline QRgb colourOfFrame(const Theme& theme, SpanKind kind, std::string_view name) {
    if (kind == SpanKind::ExpectedFrame)
        return blend(theme.background, theme.dimText, 110);
    switch (worstJankIn(jankOfFrame(name))) {
    case Jank::Own: return theme.danger;
    case Jank::Downstream: return theme.hit;
    case Jank::Mild: return blend(theme.background, theme.running, 130);
    case Jank::None: break;
    }
    return theme.running;
}

} // namespace wakeline
