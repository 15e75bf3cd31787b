#include "model/load/placement.h"

#include "model/base/job.h"
#include "model/base/text.h"

#include <fmt/core.h>

#include <filesystem>

namespace wakeline {
namespace {

using Alignment = Machine::Alignment;

/// The shortest name first, and then those that may tell it from a namesake.
std::string nameOfArrival(const TraceFile& file, const Arrival& arrival, std::size_t place, int length) {
    namespace fs = std::filesystem;
    const fs::path given = fs::path(file.member.empty() ? file.path : file.member).lexically_normal();
    const fs::path path = given.has_filename() ? given : given.parent_path();
    std::string name = file.path == "-" ? "standard input" : path.filename().string();
    if (!arrival.nameInFile.empty())
        name = length == 0 ? arrival.nameInFile : fmt::format("{}: {}", name, arrival.nameInFile);
    else if (length == 1)
        name = (path.parent_path().filename() / name).string();
    return validUtf8(length < 2 ? name : fmt::format("{} #{}", name, place + 1));
}

void nameMachines(std::span<const TraceFile> files, std::span<const Arrival> arrivals,
                  std::vector<Machine>& machines) {
    for (int length = 0; length <= 2; ++length) {
        const std::vector<Machine> before = machines;
        for (std::size_t at = 0; at < machines.size(); ++at) {
            if (std::ranges::count(before, before[at].name, &Machine::name) > 1)
                machines[at].name = nameOfArrival(files[arrivals[at].file], arrivals[at], at, length);
        }
    }
}

/// trace-cmd has shifted one to the other's clock, or both to that of one host.
bool shareHostClock(const MachineLinks& one, const MachineLinks& other) {
    const auto hostOf = [](const MachineLinks& links) {
        return links.hostTraceId != 0 ? links.hostTraceId : links.traceId;
    };
    // A host that recorded only into instances notes no id of its own.
    const auto isGuestOf = [](const MachineLinks& guest, const MachineLinks& host) {
        return guest.hostTraceId != 0 && host.guests.contains(guest.traceId);
    };
    return isGuestOf(one, other) || isGuestOf(other, one) ||
           ((one.hostTraceId != 0 || other.hostTraceId != 0) && hostOf(one) == hostOf(other));
}

/// With the machines before it, if their clocks allow.
void lineUp(Machine& machine, const MachineLinks& links, std::span<const Arrival> arrivals,
            std::span<const Machine> earlier) {
    for (std::size_t at = 0; at < earlier.size(); ++at) {
        const MachineLinks& theirs = arrivals[at].source->info().links;
        if (shareHostClock(links, theirs)) {
            machine.offset = earlier[at].offset;
            machine.alignment = Alignment::GuestShift;
            return;
        }
        if (links.toWallClock && theirs.toWallClock && machine.alignment == Alignment::AsRecorded) {
            machine.offset = shifted(earlier[at].offset, *links.toWallClock - *theirs.toWallClock);
            machine.alignment = Alignment::Snapshots;
        }
    }
}

void requireSameUnit(const TraceFile& file, const Clock& clock, const TraceFile& first,
                     const Clock& firstClock) {
    if (clock.countsNanoseconds != firstClock.countsNanoseconds)
        throw Error(
            fmt::format("Cannot put {} on one timeline with {}: the clock of {} counts ticks, not time.",
                        file.path, first.path, (clock.countsNanoseconds ? first : file).path));
}

bool runsOn(const Trace& guest, const Trace& host) {
    return &guest == &host || (guest.machine.host != nullptr && runsOn(*guest.machine.host, host));
}

} // namespace

std::vector<Machine> placeMachines(std::span<const TraceFile> files, std::span<const Arrival> arrivals) {
    std::vector<Machine> machines;
    std::size_t firstOfFile = 0;
    for (const Arrival& arrival : arrivals) {
        const TraceFile& file = files[arrival.file];
        const SourceInfo& info = arrival.source->info();
        requireSameUnit(file, info.clock, files.front(), arrivals.front().source->info().clock);
        const Duration inFile = info.links.toFileClock.value_or(0);
        Machine machine{
            .name = {}, .file = arrival.file, .offset = inFile, .alignment = Alignment::AsRecorded};
        if (!machines.empty() && machines.back().file == arrival.file) {
            machine.fileOffset = machines.back().fileOffset;
            machine.offset = shifted(machine.fileOffset, inFile);
            if (info.links.toFileClock)
                machine.alignment = Alignment::Snapshots;
            else
                lineUp(machine, info.links, arrivals.subspan(firstOfFile),
                       std::span(machines).subspan(firstOfFile));
            if (machine.alignment == Alignment::AsRecorded)
                machine.alignment = Alignment::SameFile;
        } else {
            firstOfFile = machines.size();
            if (machines.empty()) {
                machine.alignment = Alignment::First;
            } else if (file.offset) {
                machine.offset = shifted(*file.offset, inFile);
                machine.alignment = file.isPicked ? Alignment::Events : Alignment::Offset;
            } else {
                lineUp(machine, info.links, arrivals, machines);
            }
            machine.fileOffset = shifted(machine.offset, -inFile);
        }
        machines.push_back(std::move(machine));
    }
    if (machines.size() > 1)
        nameMachines(files, arrivals, machines);
    return machines;
}

void linkGuests(std::span<const std::shared_ptr<Trace>> traces) {
    for (std::size_t guestAt = 0; guestAt < traces.size(); ++guestAt) {
        Trace& guest = *traces[guestAt];
        for (std::size_t hostAt = 0; hostAt < traces.size() && guest.machine.host == nullptr; ++hostAt) {
            const auto& guests = traces[hostAt]->info().links.guests;
            const auto cpus = guests.find(guest.info().links.traceId);
            if (cpus == guests.end() || cpus->first == 0 || runsOn(*traces[hostAt], guest) ||
                traces[std::max(guestAt, hostAt)]->machine.alignment == Alignment::AsRecorded)
                continue;
            guest.machine.host = traces[hostAt];
            guest.machine.hostThreads = cpus->second;
        }
    }
}

} // namespace wakeline
