#pragma once

#include "model/trace/trace.h"

#include <span>

// Puts machines on one timeline: what each is called, how far its times move, and which is whose guest.

namespace wakeline {

/// A machine that is open, and not loaded yet.
struct Arrival {
    /// The place of its TraceFile.
    std::size_t file = 0;
    /// Empty if it is the only machine of that file.
    std::string nameInFile;
    std::shared_ptr<const TraceSource> source;
};

/// One for each arrival. Those come file by file. Throws Error if some clocks count time and others ticks.
std::vector<Machine> placeMachines(std::span<const TraceFile> files, std::span<const Arrival> arrivals);

/// Gives each guest its host, if that names the guest's CPUs and their clocks are lined up.
void linkGuests(std::span<const std::shared_ptr<Trace>> traces);

} // namespace wakeline
