#include "parsers/perf/recording.h"

#include "parsers/ftrace/fact_rules.h"
#include "parsers/tracedat/metadata.h"

#include <fmt/core.h>

namespace wakeline::perf {
namespace {

constexpr ProblemWording missingFormats{
    "missing_formats",
    "The file lacks the formats of tracepoints, which perf writes last. Their samples cannot be decoded "
    "and add nothing to the schedule: they are listed with time, CPU, thread and bytes. A recording made "
    "with -o - has its formats first."};

std::string clockName(const Attributes& attributes) {
    if (attributes.all.empty() || !attributes.all.front().clockId)
        return "perf";
    switch (const std::int32_t id = *attributes.all.front().clockId) {
    case 0: return "realtime";
    case 1: return "mono";
    case 4: return "mono_raw";
    case 7: return "boot";
    case 11: return "tai";
    default: return fmt::format("clock {}", id);
    }
}

} // namespace

Recording::Recording(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Job& job)
    : header(Header::read(*file)), contents(scanRecords(std::move(file), mostBytes, header, info, job)),
      kernel(header.abi, std::move(header.tracing.kallsyms), std::move(header.tracing.printkFormats),
             header.kernelRelease),
      catalog(std::move(header.tracing.formats), kernel, info.diagnostics) {
    if (header.attributes.all.empty())
        throw Error("it does not say which events were recorded, so it was cut short or is damaged");
    assignTypes();
    for (std::size_t index = 0; index < typesOfAttribute_.size(); ++index) {
        if (header.attributes.all[index].isTracepoint() && header.attributes.all[index].has(HasRaw) &&
            !typesOfAttribute_[index].tracepoint) {
            info.diagnostics.add(missingFormats, contents.sampleCounts[index]);
            info.lacksFormats = true;
        }
    }
    const bool hasSwitchSamples = hasSamplesOf("sched_switch");
    if (contents.hasTaskSwitches && !contents.hasCpuWideSwitches)
        scheduleRecord = RecordType::Switch;
    else if (contents.hasCpuWideSwitches && !hasSwitchSamples)
        scheduleRecord = RecordType::SwitchCpuWide;
    info.switchesLackCpu = (hasSwitchSamples || scheduleRecord) &&
                           std::ranges::all_of(info.origins, [](Origin one) { return one.cpu == noCpu; });
    hasNewTaskSamples = hasSamplesOf("task_newtask");
    hasRenameSamples = hasSamplesOf("task_rename");
    contents.tasks.finish(info);
    contents.hostTids.translate(info);
    SourceInfo savedByKernel;
    tracedat::readSavedThreads(header.tracing, savedByKernel);
    info.savedNames.merge(savedByKernel.savedNames);
    info.links.toWallClock = header.toWallClock;
    describe();
}

void Recording::assignTypes() {
    constexpr TypeId lastId = std::numeric_limits<TypeId>::max();
    // From the bottom, because readers keep tables as long as the highest id.
    std::uint32_t nextId = 0;
    const auto add = [&](OwnType type) {
        while (nextId <= lastId && catalog.find(static_cast<TypeId>(nextId)) != nullptr)
            ++nextId;
        if (nextId > lastId)
            throw Error("it describes more than 65,536 types of event");
        return ownTypes.emplace(static_cast<TypeId>(nextId++), std::move(type)).first->first;
    };
    for (const auto& [record, name] : {std::pair(RecordType::Switch, "PERF_RECORD_SWITCH"),
                                       {RecordType::SwitchCpuWide, "PERF_RECORD_SWITCH_CPU_WIDE"},
                                       {RecordType::Comm, "PERF_RECORD_COMM"},
                                       {RecordType::Fork, "PERF_RECORD_FORK"},
                                       {RecordType::Exit, "PERF_RECORD_EXIT"}})
        typeOfRecord_[static_cast<std::size_t>(record)] = add({name, record});

    for (const Attribute& attribute : header.attributes.all) {
        const auto index = static_cast<std::uint32_t>(typesOfAttribute_.size());
        SampleTypes& types = typesOfAttribute_.emplace_back();
        if (attribute.isTracepoint() && attribute.has(HasRaw) && attribute.config <= lastId &&
            catalog.find(static_cast<TypeId>(attribute.config)) != nullptr)
            types.tracepoint = static_cast<TypeId>(attribute.config);
        OwnType own{attribute.displayName(), RecordType::Sample, index, types.tracepoint.has_value()};
        if (const auto rule =
                own.isFallback ? FactRule::forEvent(catalog.find(*types.tracepoint)->name()) : std::nullopt)
            own.factKind = rule->kindIfUnreadable();
        types.own = add(std::move(own));
        if (contents.sampleCounts[index] == 0)
            continue;
        if (!attribute.isTracepoint())
            stackRoles_[types.own] = StackRole::Sample;
        else if (attribute.has(HasCallChain))
            stackRoles_[types.tracepoint.value_or(types.own)] = StackRole::Carrier;
    }
}

StackRole Recording::stackRole(TypeId type) const {
    const auto found = stackRoles_.find(type);
    return found == stackRoles_.end() ? StackRole::None : found->second;
}

bool Recording::hasSamplesOf(std::string_view tracepoint) const {
    for (std::size_t index = 0; index < typesOfAttribute_.size(); ++index) {
        const std::optional<TypeId> type = typesOfAttribute_[index].tracepoint;
        if (type && contents.sampleCounts[index] != 0 && catalog.find(*type)->name() == tracepoint)
            return true;
    }
    return false;
}

void Recording::describe() {
    info.format = "perf.data";
    info.recorder = Recorder::Perf;
    info.cutEnding = ".txt";
    info.diagnostics.add(header.diagnostics);
    info.clock.name = clockName(header.attributes);
    info.buffers = {""};
    info.cpuCount = header.cpuCount <= maxCpus ? header.cpuCount : 0;
    for (const CpuRecords& records : contents.cpus) {
        info.streams.push_back({records.chunks.size(), records.lastOrigin});
        if (records.cpu != noCpu)
            info.cpuCount = std::max(info.cpuCount, records.cpu + 1);
    }

    if (std::ranges::any_of(header.attributes.all, &Attribute::isWrittenBackward))
        info.countedLosses.push_back({CountedLoss::Kind::Overwritten, {noCpu, 0}, unknownLoss});

    const auto addProperty = [&](const char* label, const std::string& value) {
        if (!value.empty())
            info.properties.emplace_back(label, value);
    };
    info.architecture = header.architecture;
    addProperty("Mode", header.isPipe ? "pipe" : header.isDirectory ? "folder" : "file");
    addProperty("Compression", contents.isCompressed ? "zstd" : "none");
    addProperty("Processor",
                fmt::format("{}{}{}-endian", header.architecture, header.architecture.empty() ? "" : ", ",
                            header.order.isBigEndian ? "big" : "little"));
    addProperty("Host", header.hostName);
    addProperty("Kernel", header.kernelRelease);
    addProperty("Recorder", header.recorder);
    addProperty("Command", header.commandLine);
}

} // namespace wakeline::perf
