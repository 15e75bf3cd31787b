#pragma once

#include "model/source/trace_source.h"

namespace wakeline {

/// The common field that has the flags as the kernel prints them.
constexpr std::string_view latencyFlagsField = "common_latency_flags";

/// Such as `d.h2.`, from an event's common fields: interrupts off, a reschedule due, the context, the depth
/// of preemption and that of disabled migration. The last two are left out where the format lacks them. Empty
/// if it has no flags.
std::string latencyFlagsOf(const std::vector<FieldValue>& commonFields);

/// RecordReader::commonFields(), and after them the latency flags.
std::vector<FieldValue> readCommonFields(RecordReader& reader, RecordAddress record);

} // namespace wakeline
