#pragma once

#include "model/source/diagnostics.h"

namespace wakeline::perfetto::problems {

constexpr ProblemWording damagedPacket{
    "damaged_packet", "Packets are damaged. What could not be read was skipped, and is shown as gaps."};
constexpr ProblemWording unequalArrays{
    "unequal_arrays", "The arrays of compact scheduling data differ in length. Events were kept as far as "
                      "the shortest goes, and the rest is shown as gaps."};
constexpr ProblemWording badNameIndex{
    "bad_name_index",
    "Compact events point outside their table of thread names, and were kept with no name."};
constexpr ProblemWording recorderError{
    "recorder_error", "The recorder could not parse some of the kernel's pages. They are shown as gaps."};
constexpr ProblemWording droppedPackets{
    "dropped_packets", "The recorder lost packets in mid-trace. Record with a larger buffer (size_kb)."};
constexpr ProblemWording missingState{
    "missing_state", "Track events were skipped, because the packets that define their names, tracks and "
                     "times were lost."};
constexpr ProblemWording untimedEvent{"untimed_event", "Track events have no time stamp and were skipped."};
constexpr ProblemWording lostSamples{
    "lost_samples", "The profiler lost samples. Give it a larger ring_buffer_pages, or sample less often."};
constexpr ProblemWording untimedEntry{"untimed_entry",
                                      "Frames, lines of the log or statistics have no time that relates to "
                                      "the trace's clock, and were skipped."};
constexpr ProblemWording unconvertedClock{
    "unconverted_clock", "No snapshot relates the clock of some events to the trace's. Their times were "
                         "kept as they are, and cannot be compared with the others."};
// The same codes as for a trace.dat, with the advice that fits this recorder.
constexpr ProblemWording overwrittenEvents{
    "overwritten_events",
    "The kernel overwrote events before they were read. Record with a larger buffer (buffer_size_kb)."};
constexpr ProblemWording droppedEvents{
    "dropped_events", "The kernel refused new events because a buffer was full. The file does not say when. "
                      "Record with a larger buffer (buffer_size_kb)."};

constexpr ProblemWording unknownThread{
    "unknown_current_thread",
    "Compact events come before their CPU's first switch, or its first after a gap. They were kept, with the "
    "previous thread or the waker unknown.",
    false};
constexpr ProblemWording unknownKernel{"unknown_kernel_version",
                                       "The file does not give the kernel's version, so the letters of "
                                       "prev_state were inferred from its values.",
                                       false};
constexpr ProblemWording unnamedEvent{
    "unnamed_event_type", "Events are newer than Wakeline's table. They are shown with field numbers.",
    false};
constexpr ProblemWording eventsNotRecorded{"events_not_recorded",
                                           "The recorder could not enable all that it was asked for.", false};
constexpr ProblemWording trackEventsNotDrawn{
    "track_events_not_drawn", "Track events are not slices, instants or counters. They are only listed.",
    false};
constexpr ProblemWording earlierEntries{
    "earlier_entries", "Frames or lines of Android's log ended before the recording began, and were skipped.",
    false};
constexpr ProblemWording noKernelSymbols{"no_kernel_symbols",
                                         "The kernel's symbols are missing, so the functions in which "
                                         "threads blocked are only numbers. Record with "
                                         "symbolize_ksyms: true in ftrace_config.",
                                         false};
constexpr ProblemWording packetsNotShown{"packets_not_shown",
                                         "Packets hold data that Wakeline does not show.", false};

} // namespace wakeline::perfetto::problems
