#include "parsers/perf/memory_maps.h"

#include "model/base/text.h"
#include "parsers/perf/saved_symbols.h"
#include "parsers/symbols/elf_file.h"

#include <deque>

namespace wakeline::perf {
namespace {

constexpr std::string_view kernelImage = "[kernel.kallsyms]";
constexpr std::size_t longestBuildId = 20;

} // namespace

struct MappedFile {
    Module module;
    const SavedSymbols* saved = nullptr;
};

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t offset = 0;
    Timestamp time = 0;
    const MappedFile* file = nullptr;
    /// The highest end of this mapping and those that sort before it.
    std::uint64_t reach = 0;
};

/// A mapping, an exec or the birth of a process.
struct MapChange {
    enum class Kind : std::uint8_t { Fork, Exec, Map, KernelMap };

    Timestamp time = 0;
    Kind kind = Kind::Map;
    Tid pid = 0;
    Tid parent = 0;
    Mapping mapping = {};
    std::string path = {};
    std::string buildId = {};
};

struct MemoryMaps::Space {
    Timestamp since = 0;
    /// It has what that one had at `since`.
    const Space* parent = nullptr;
    /// By their start, and then by time.
    std::vector<Mapping> mappings = {};

    void sort() {
        std::ranges::stable_sort(mappings, {}, &Mapping::start);
        std::uint64_t reach = 0;
        for (Mapping& mapping : mappings)
            mapping.reach = reach = std::max(reach, mapping.end);
    }

    /// Nothing records an unmapping, so the latest mapping that holds the address counts.
    [[nodiscard]] const Mapping* find(std::uint64_t address, Timestamp time) const {
        constexpr int mostOverlapping = 64;
        const Mapping* latest = nullptr;
        auto next = std::ranges::upper_bound(mappings, address, {}, &Mapping::start);
        for (int tries = 0; tries < mostOverlapping && next != mappings.begin() && next[-1].reach > address;
             ++tries) {
            auto first = next - 1;
            if (first != mappings.begin() && first[-1].start == first->start)
                first = std::ranges::lower_bound(mappings, first->start, {}, &Mapping::start);
            const auto later = std::ranges::upper_bound(first, next, time, {}, &Mapping::time);
            if (later != first && later[-1].end > address &&
                (latest == nullptr || later[-1].time > latest->time))
                latest = &later[-1];
            next = first;
        }
        return latest;
    }
};

struct MemoryMaps::State {
    std::vector<MapChange> changes;
    std::map<std::string, std::string, std::less<>> buildIds;
    std::string savedFeature;
    bool isSavedAsProtobuf = false;
    ByteOrder order;

    std::once_flag ordered;
    std::map<std::string, SavedSymbols, std::less<>> saved;
    std::map<std::tuple<std::string, std::string, std::uint64_t>, MappedFile> files;
    std::unordered_map<Tid, std::deque<Space>> spaces;
    Space kernel;
    MappedFile wholeKernel{{"kernel"}};

    const MappedFile& fileOf(const MapChange& change) {
        const bool isKernel = change.kind == MapChange::Kind::KernelMap;
        if (isKernel && change.path.starts_with(kernelImage))
            return wholeKernel;
        const auto [entry, isNew] =
            files.try_emplace({change.path, change.buildId, isKernel ? change.mapping.start : 0});
        if (!isNew)
            return entry->second;
        Module& module = entry->second.module = isKernel ? wholeKernel.module : Module();
        module.path = change.path;
        if (isKernel) {
            module.start = change.mapping.start;
        } else {
            module.buildId = change.buildId.empty() ? buildIds[change.path] : change.buildId;
            entry->second.saved = saved.contains(change.path) ? &saved[change.path] : nullptr;
        }
        return entry->second;
    }

    /// Its path ends in the name of a symbol, and its offset is that symbol's address.
    void describeKernel() {
        Module& module = wholeKernel.module;
        module.buildId = buildIds[std::string(kernelImage)];
        if (const auto table = saved.find(kernelImage); table != saved.end())
            wholeKernel.saved = &table->second;
        for (const MapChange& change : changes) {
            if (change.kind != MapChange::Kind::KernelMap || !change.path.starts_with(kernelImage))
                continue;
            module.anchor = change.path.substr(kernelImage.size());
            module.anchorAddress = module.start = module.anchor.empty() ? 0 : change.mapping.offset;
            module.buildId = change.buildId.empty() ? module.buildId : change.buildId;
        }
    }

    void putInOrder() {
        saved = readSavedSymbols(std::move(savedFeature), isSavedAsProtobuf, order);
        describeKernel();
        std::ranges::stable_sort(changes, {},
                                 [](const MapChange& one) { return std::pair(one.time, one.kind); });
        for (MapChange& change : changes) {
            std::deque<Space>& own = spaces[change.pid];
            if (change.kind == MapChange::Kind::Fork || change.kind == MapChange::Kind::Exec) {
                const auto parent =
                    change.kind == MapChange::Kind::Fork ? spaces.find(change.parent) : spaces.end();
                own.push_back({change.time, parent == spaces.end() || parent->second.empty()
                                                ? nullptr
                                                : &parent->second.back()});
                continue;
            }
            change.mapping.file = &fileOf(change);
            (change.kind == MapChange::Kind::KernelMap ? kernel
             : own.empty()                             ? own.emplace_back()
                                                       : own.back())
                .mappings.push_back(change.mapping);
        }
        kernel.sort();
        for (auto& [pid, own] : spaces)
            std::ranges::for_each(own, &Space::sort);
        changes = {};
    }
};

MemoryMaps::MemoryMaps() : state_(std::make_unique<State>()) {}
MemoryMaps::MemoryMaps(MemoryMaps&&) noexcept = default;
MemoryMaps::~MemoryMaps() = default;

void MemoryMaps::addMap(const Record& record, ByteOrder order) {
    constexpr std::uint16_t holdsData = 0x2000;
    constexpr std::uint16_t holdsBuildId = 0x4000;
    const std::string_view body = record.body;
    const std::size_t pathOffset = record.header.type == RecordType::Mmap2 ? 64 : 32;
    if (body.size() <= pathOffset || (record.header.misc & holdsData) != 0 || record.header.isInGuest())
        return;
    const auto number = [&](std::size_t offset) { return order.load<std::uint64_t>(body.data() + offset); };
    MapChange change{
        .time = record.time(),
        .kind = record.header.isInKernel() ? MapChange::Kind::KernelMap : MapChange::Kind::Map,
        .pid = loadTid(body.data(), order),
        .mapping = {number(8), number(8) + std::min(number(16), ~number(8)), number(24), record.time()},
        .path = std::string(untilNul(body.substr(pathOffset)))};
    if (record.header.type == RecordType::Mmap2 && (record.header.misc & holdsBuildId) != 0)
        change.buildId = symbols::hexadecimalOf(
            body.substr(36, std::min<std::size_t>(longestBuildId, static_cast<unsigned char>(body[32]))));
    state_->changes.push_back(std::move(change));
}

void MemoryMaps::addTask(const Record& record, const TaskRecord& task) {
    if (record.rawTime == 0) // a process from before the recording, whose maps perf lists itself
        return;
    if (record.header.type == RecordType::Fork && task.pid != task.parentPid)
        state_->changes.push_back({record.time(), MapChange::Kind::Fork, task.pid, task.parentPid});
    else if (record.header.type == RecordType::Comm && record.header.isExec())
        state_->changes.push_back({record.time(), MapChange::Kind::Exec, task.pid});
}

void MemoryMaps::addBuildIds(std::string_view records, ByteOrder order) {
    constexpr std::uint16_t statesSize = 0x8000;
    constexpr std::size_t idOffset = 12;
    constexpr std::size_t pathOffset = 36;
    while (records.size() > pathOffset) {
        const RecordHeader header = RecordHeader::load(records.data(), order);
        if (header.size <= pathOffset || header.size > records.size())
            return;
        const std::size_t size = (header.misc & statesSize) != 0
                                     ? static_cast<unsigned char>(records[idOffset + longestBuildId])
                                     : longestBuildId;
        if (!header.isInGuest())
            state_->buildIds[std::string(untilNul(records.substr(pathOffset, header.size - pathOffset)))] =
                symbols::hexadecimalOf(records.substr(idOffset, std::min(size, longestBuildId)));
        records.remove_prefix(header.size);
    }
}

void MemoryMaps::addSavedSymbols(std::string feature, bool isProtobuf, ByteOrder order) {
    state_->savedFeature = std::move(feature);
    state_->isSavedAsProtobuf = isProtobuf;
    state_->order = order;
}

const MemoryMaps::Space* MemoryMaps::spaceOf(Tid pid, Timestamp time) const {
    std::call_once(state_->ordered, [this] { state_->putInOrder(); });
    const auto found = state_->spaces.find(pid);
    if (found == state_->spaces.end())
        return nullptr;
    const auto next = std::ranges::upper_bound(found->second, time, {}, &Space::since);
    return next == found->second.begin() ? nullptr : &*std::prev(next);
}

void MemoryMaps::place(StackFrame& frame, const Space* space, Timestamp time) const {
    constexpr int mostAncestors = 64;
    if (frame.isKernel) {
        const Mapping* mapping = state_->kernel.find(frame.address, time);
        frame.module = &(mapping != nullptr ? *mapping->file : state_->wholeKernel).module;
        if (frame.function.empty() && state_->wholeKernel.saved != nullptr)
            frame.function = state_->wholeKernel.saved->nameAt(frame.address, frame.address, 0);
        return;
    }
    for (int ancestors = 0; space != nullptr && ancestors < mostAncestors; ++ancestors) {
        if (const Mapping* mapping = space->find(frame.address, time)) {
            const std::uint64_t distance = frame.address - mapping->start;
            if (mapping->file->saved != nullptr)
                frame.function =
                    mapping->file->saved->nameAt(frame.address, distance + mapping->offset, distance);
            frame.module = &mapping->file->module;
            frame.address = distance + mapping->offset;
            return;
        }
        time = space->since;
        space = space->parent;
    }
    // Most such addresses are what an unwinder made of code with no frame pointers, and differ by chance.
    frame = {.function = unknownFunction};
}

} // namespace wakeline::perf
