#include "parsers/perfetto/system_facts.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"
#include "parsers/perfetto/problems.h"

#include <fmt/core.h>

namespace wakeline::perfetto {
namespace {

KernelVersion versionOf(std::string_view release) {
    const auto major = parseNumber<std::uint8_t>(takeUntil(release, '.'));
    const auto minor = parseNumber<std::uint8_t>(release.substr(0, release.find_first_not_of("0123456789")));
    return major && minor ? KernelVersion(100 * *major + *minor) : std::nullopt;
}

/// The first word of the command line.
std::string_view nameOfProcess(std::string_view process) {
    std::size_t words = 0;
    for (Fields fields(process); fields.next();)
        words += fields.key() == bytesKey(3) ? 1U : 0U;
    const std::string_view name = untilNul(bytesIn(process, 3));
    if (name.starts_with("kworker/")) // the rest is the work item of that moment
        return name.substr(0, name.find_first_of("-+"));
    // A program that rewrites its command line leaves it in one piece.
    const bool isComm = numberIn(process, 9) != 0;
    return words == 1 && !isComm ? name.substr(0, name.find(' ')) : name;
}

Tid tidIn(std::string_view message, std::uint32_t field) {
    return static_cast<Tid>(numberIn(message, field));
}

} // namespace

void SystemFacts::noteCpus(std::uint64_t count) {
    if (count <= maxCpus)
        info_.cpuCount = std::max(info_.cpuCount, static_cast<std::uint32_t>(count));
}

void SystemFacts::addSystemInfo(std::string_view message) {
    const auto describe = [&](const char* label, std::string_view value) {
        const auto hasLabel = [&](const auto& property) { return property.first == label; };
        if (!value.empty() && std::ranges::none_of(info_.properties, hasLabel))
            info_.properties.emplace_back(label, value);
    };
    const std::string_view uname = bytesIn(message, 1);
    if (!kernel_ && bytesIn(uname, 1) == "Linux")
        kernel_ = versionOf(bytesIn(uname, 3));
    if (info_.architecture.empty())
        info_.architecture = bytesIn(uname, 4);
    describe("Kernel",
             trimmed(fmt::format("{} {} {}", bytesIn(uname, 1), bytesIn(uname, 3), bytesIn(uname, 4))));
    describe("Android", bytesIn(message, 2));
    describe("Recorder", bytesIn(message, 4));
    noteCpus(numberIn(message, 8));
}

void SystemFacts::addProcess(Tid pid, std::string_view name, std::unordered_map<Tid, std::string>& names) {
    addThread(pid, pid, name, names);
}

void SystemFacts::addThread(Tid tid, Tid pid, std::string_view name,
                            std::unordered_map<Tid, std::string>& names) {
    if (tid > 0 && pid > 0)
        info_.savedProcesses[tid] = pid;
    if (tid > 0 && !name.empty())
        names[tid] = name;
}

void SystemFacts::addProcessTree(std::string_view message) {
    for (Fields fields(message); fields.next();) {
        const std::string_view entry = fields.bytes();
        if (fields.key() == bytesKey(1))
            addProcess(tidIn(entry, 1), nameOfProcess(entry), info_.processNames);
        else if (fields.key() == bytesKey(2))
            addThread(tidIn(entry, 1), tidIn(entry, 3), bytesIn(entry, 2), info_.savedNames);
    }
}

void SystemFacts::addProcessDescriptor(std::string_view message) {
    const std::string_view name = bytesIn(message, 6);
    addProcess(tidIn(message, 1), name.empty() ? bytesIn(message, 2) : name, describedProcesses_);
}

void SystemFacts::addThreadDescriptor(std::string_view message) {
    addThread(tidIn(message, 2), tidIn(message, 1), bytesIn(message, 5), describedThreads_);
}

void SystemFacts::addFtraceStats(std::string_view message, LossCounters& counters) {
    const bool isStart = numberIn(message, 1) == 1;
    for (Fields fields(message); fields.next();) {
        const std::string_view entry = fields.bytes();
        if (fields.key() == bytesKey(2)) {
            noteCpus(numberIn(entry, 1) + 1);
            counters.addCpuStats(entry, isStart);
        } else if (fields.isBytes() && fields.field() >= 5 && fields.field() <= 7 &&
                   !trimmed(entry).empty()) {
            notRecorded_.emplace(trimmed(entry));
        }
    }
}

void SystemFacts::finish() {
    for (auto& [tid, name] : describedThreads_)
        info_.savedNames[tid] = std::move(name);
    for (auto& [pid, name] : describedProcesses_)
        info_.processNames[pid] = std::move(name);
    for (const auto& [pid, name] : info_.processNames) // older recorders do not list main threads
        info_.savedNames.try_emplace(pid, name);

    constexpr std::size_t longestList = 400;
    std::string list;
    for (const std::string& name : notRecorded_)
        list.append(list.empty() ? "" : ", ").append(name);
    if (list.size() > longestList)
        list.replace(longestList, std::string::npos, "..");
    info_.diagnostics.add(problems::eventsNotRecorded, notRecorded_.size(),
                          fmt::format("It names: {}.", list));
}

} // namespace wakeline::perfetto
