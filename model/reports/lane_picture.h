#pragma once

#include "model/trace/rows.h"

namespace wakeline {

/// An SVG picture of some lanes around `marked`, for a page. Its size follows its pixels, and not the events.
std::string pictureOfLanes(const Trace& trace, std::span<const LaneRef> lanes, TimeRange marked);

/// What the colours of a thread's states mean, as HTML.
std::string legendOfLanes();

} // namespace wakeline
