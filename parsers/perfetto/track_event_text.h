#pragma once

#include "model/source/trace_source.h"
#include "parsers/perfetto/track_events.h"

namespace wakeline::perfetto {

std::vector<std::string> trackEventFieldNames();
/// `event` is the TrackEvent message, which holds the categories and the arguments.
std::vector<FieldValue> trackEventFields(const TrackEvents& events, const TrackRecord& record,
                                         std::string_view event);
void appendTrackEventText(const std::vector<FieldValue>& fields, std::string& out);

} // namespace wakeline::perfetto
