#include "parsers/perfetto/platform_events.h"

#include "model/base/job.h"
#include "model/base/text.h"
#include "model/source/android_names.h"
#include "parsers/common/wire.h"
#include "parsers/perfetto/problems.h"

#include <fmt/core.h>

#include <bit>

namespace wakeline::perfetto {
namespace {

/// The fields of FrameTimelineEvent.
enum FrameField : std::uint8_t {
    ExpectedDisplay = 1,
    ActualDisplay,
    ExpectedSurface,
    ActualSurface,
    FrameEnd
};

/// The name of an event, and then those of its fields. `:s` marks a text.
constexpr std::array<std::string_view, 7> platformTypes{
    "frame_timeline type:s token pid layer:s jank:s present:s expected_ts_ns expected_dur_ns display_token "
    "cookie",
    "android_log level:s tag:s message:s log:s pid uid",
    "process_stats name:s value pid",
    "sys_stats name:s value",
    "battery name:s value",
    "power_rails name:s value",
    "perf_sample pid sample_cpu mode:s counter problem:s"};

const EventType& platformTypeOf(PlatformEvents::Kind kind) {
    static const std::vector<EventType> types = [] {
        std::vector<EventType> all;
        for (std::string_view words : platformTypes) {
            all.push_back({.name = std::string(takeUntil(words, ' ')), .occurs = true});
            while (!words.empty()) {
                std::string_view word = takeUntil(words, ' ');
                const std::string_view name = takeUntil(word, ':');
                all.back().fields.push_back(
                    {std::string(name), 0, word.empty() ? FieldType::Int64 : FieldType::Text});
            }
        }
        return all;
    }();
    return types[static_cast<std::size_t>(kind)];
}

Extent extentOfPart(Extent whole, std::string_view wholeBytes, std::string_view part) {
    return {whole.offset + static_cast<std::uint64_t>(part.data() - wholeBytes.data()),
            static_cast<std::uint32_t>(part.size()), whole.isSpooled};
}

template <std::size_t Count>
std::string nameOrNumber(const std::array<std::string_view, Count>& names, std::uint64_t number) {
    return number < Count ? std::string(names[number]) : std::to_string(number);
}

std::string pidText(Tid pid) {
    return pid == unknownTid ? "" : std::to_string(pid);
}

/// The binary logs have arguments in place of a message.
std::string messageOfLog(std::string_view entry) {
    constexpr std::uint32_t floatKey = protozero::tag_and_type(3U, protozero::pbf_wire_type::fixed32);
    std::string text(trimmedEnd(bytesIn(entry, 8)));
    for (Fields arguments(entry); arguments.next();) {
        if (arguments.key() != bytesKey(9))
            continue;
        text += text.empty() ? "" : " ";
        for (Fields fields(arguments.bytes()); fields.next();) {
            if (fields.key() == bytesKey(1))
                text.append(fields.bytes()) += '=';
            else if (fields.key() == numberKey(2))
                appendNumber(text, fields.int64());
            else if (fields.key() == floatKey)
                text += fmt::format("{}", std::bit_cast<float>(fields.int32()));
            else if (fields.key() == bytesKey(4))
                text += fields.bytes();
        }
    }
    return text;
}

std::vector<std::string> valuesOfLog(std::string_view entry, Tid pid) {
    constexpr std::array<std::string_view, 8> levels{"", "", "V", "D", "I", "W", "E", "F"};
    constexpr std::array<std::string_view, 8> logs{"main",  "radio", "events",   "system",
                                                   "crash", "stats", "security", "kernel"};
    return {nameOrNumber(levels, numberIn(entry, 7)),
            std::string(bytesIn(entry, 6)),
            messageOfLog(entry),
            nameOrNumber(logs, numberIn(entry, 1)),
            pidText(pid),
            std::to_string(static_cast<std::int32_t>(numberIn(entry, 4)))};
}

std::vector<std::string> valuesOfPerfSample(std::string_view sample, Tid pid) {
    constexpr std::array<std::string_view, 6> modes{"",           "kernel",       "user",
                                                    "hypervisor", "guest kernel", "guest user"};
    return {pidText(pid), std::to_string(numberIn(sample, 1)), nameOrNumber(modes, numberIn(sample, 5)),
            std::to_string(numberIn(sample, 6)),
            numberIn(sample, 18) != 0  ? "not unwound"
            : numberIn(sample, 16) > 1 ? "partly unwound"
                                       : ""};
}

} // namespace

void PlatformEvents::addPerfSample(std::string_view message, Extent extent, Stamp stamp,
                                   std::string_view event, const Interned& interned,
                                   Diagnostics& diagnostics) {
    // The same message also reports a loss, or news of the profiler itself.
    if (const std::uint64_t lost = numberIn(message, 17); lost != 0)
        return diagnostics.add(problems::lostSamples, std::min<std::uint64_t>(lost, unknownLoss));
    if (numberIn(message, 3, unknownLoss) == unknownLoss)
        return;
    const auto idIn = [&](std::uint32_t field) {
        return std::max(static_cast<Tid>(numberIn(message, field)), 0);
    };
    records_.push_back({.stamp = stamp,
                        .extent = extent,
                        .name = names_.intern(event).id,
                        .pid = idIn(2),
                        .tid = idIn(3),
                        .kind = Kind::PerfSample,
                        .interned = &interned});
}

bool PlatformEvents::isSample(TypeId type) const {
    return std::ranges::any_of(sampleTypes_, [&](const auto& entry) { return entry.second == type; });
}

void PlatformEvents::readStack(std::uint32_t locator, BlockCache& blocks, CallstackReader& callstacks,
                               RecordedStack& out) const {
    const Record& record = records_[locator];
    const std::string_view sample = blocks.read(record.extent);
    out.cpu = cpuOrNone(shortCpu(static_cast<std::uint32_t>(numberIn(sample, 1, noCpu))));
    callstacks.read(*record.interned, numberIn(sample, 4), out);
}

void PlatformEvents::addFrame(std::string_view message, Extent extent, Stamp stamp) {
    for (Fields fields(message); fields.next();) {
        if (!fields.isBytes() || fields.field() > FrameEnd)
            continue;
        const std::string_view frame = fields.bytes();
        Record& record = records_.emplace_back(Record{stamp, extentOfPart(extent, message, frame)});
        record.value = static_cast<std::int64_t>(numberIn(frame, 1));
        record.frameField = static_cast<std::uint8_t>(fields.field());
        if (record.frameField == FrameEnd)
            continue;
        const bool isSurface = record.frameField >= ExpectedSurface;
        const auto token = static_cast<std::int64_t>(numberIn(frame, 2));
        const auto pid = static_cast<Tid>(numberIn(frame, isSurface ? 4 : 3));
        record.isActual = record.frameField == ActualDisplay || record.frameField == ActualSurface;
        record.pid = record.tid = pid > 0 ? pid : unknownTid;
        const auto jank =
            static_cast<std::uint32_t>(record.isActual ? numberIn(frame, isSurface ? 9 : 7) : 0);
        record.name = names_.intern(nameOfFrame(std::to_string(token), namesOfJank(jank))).id;
        frameKeys_[record.value] = {pid, token, isSurface ? names_.intern(bytesIn(frame, 5)).id : noName};
    }
}

void PlatformEvents::addLog(std::string_view message, Extent extent, std::uint32_t packet) {
    for (Fields fields(message); fields.next();) {
        if (fields.key() != bytesKey(1))
            continue;
        const std::string_view entry = fields.bytes();
        const auto idIn = [&](std::uint32_t field) {
            const auto id = static_cast<Tid>(numberIn(entry, field));
            return id > 0 ? id : unknownTid;
        };
        const auto time = static_cast<Timestamp>(std::min<std::uint64_t>(numberIn(entry, 5), timeLimit));
        records_.push_back({.stamp = {time, realtimeClock, packet},
                            .extent = extentOfPart(extent, message, entry),
                            .pid = idIn(2),
                            .tid = idIn(3),
                            .kind = Kind::Log});
    }
}

void PlatformEvents::addSamples(Kind kind, const std::vector<Sample>& samples, Stamp stamp) {
    for (const Sample& sample : samples)
        records_.push_back({.stamp = sample.time ? Stamp{*sample.time, bootClock, stamp.packet} : stamp,
                            .value = sample.value,
                            .name = names_.intern(sample.name).id,
                            .pid = sample.pid,
                            .kind = kind,
                            .isReal = sample.isReal});
}

/// One time on a clock of its own would stretch the trace over decades, so such entries are left out.
void PlatformEvents::convertTimes(const Clocks& clocks, Diagnostics& diagnostics) {
    diagnostics.add(problems::untimedEntry, std::erase_if(records_, [&](const Record& record) {
                        return record.stamp.time == 0 || !clocks.canConvert(record.stamp.clock);
                    }));
    for (Record& record : records_)
        record.end = record.stamp.time = clocks.convert(record.stamp.clock, record.stamp.time, diagnostics);
}

void PlatformEvents::skipEarlierEntries(Timestamp start, Diagnostics& diagnostics) {
    diagnostics.add(problems::earlierEntries, std::erase_if(records_, [&](const Record& record) {
                        return (record.kind == Kind::Log || record.kind == Kind::Frame) && record.end < start;
                    }));
}

/// An end has only a cookie. An actual frame learns what was expected of it here, so that a partial load
/// knows it too.
void PlatformEvents::pairFrames() {
    std::map<std::int64_t, Record*> open;
    std::map<FrameKey, TimeRange> expected;
    for (Record& record : records_) {
        if (record.kind != Kind::Frame)
            continue;
        if (record.frameField != FrameEnd) {
            open[record.value] = &record;
        } else if (const auto entry = open.extract(record.value)) {
            Record& start = *entry.mapped();
            start.end = record.end;
            record.pid = record.tid = start.pid;
            record.isActual = start.isActual;
            record.name = start.name;
            if (!start.isActual)
                expected[frameKeys_[record.value]] = {start.stamp.time, record.stamp.time};
        }
    }
    for (Record& record : records_) {
        if (!record.isActual || record.frameField == FrameEnd)
            continue;
        // The layers of one process may share a token, and then only one of them need have an expectation.
        const auto [pid, token, layer] = frameKeys_[record.value];
        auto found = expected.find({pid, token, layer});
        if (found == expected.end())
            found = expected.lower_bound({pid, token, noName});
        if (found != expected.end() && std::get<0>(found->first) == pid && std::get<1>(found->first) == token)
            record.expected = found->second;
    }
    frameKeys_.clear();
}

void PlatformEvents::finish(const Clocks& clocks, EventCatalog& catalog, Diagnostics& diagnostics) {
    if (records_.size() >= noEvent)
        throw Error("it has more than 4 billion events");
    convertTimes(clocks, diagnostics);
    std::ranges::stable_sort(records_, {}, [](const Record& record) { return record.stamp.time; });
    pairFrames();
    if (start_ && clocks.canConvert(start_->clock))
        skipEarlierEntries(clocks.convert(start_->clock, start_->time, diagnostics), diagnostics);
    for (const Record& record : records_) {
        const bool isSampled = record.kind == Kind::PerfSample;
        if (TypeId& id =
                isSampled ? sampleTypes_[record.name] : types_[static_cast<std::size_t>(record.kind)];
            id == 0) {
            EventType type = platformTypeOf(record.kind);
            type.name = isSampled ? names_[record.name] : type.name;
            id = catalog.append(std::move(type));
        }
    }
}

Fact PlatformEvents::factOf(const Record& record, StringCache& names) const {
    Fact fact;
    // One with no name is a line of the log, or the end of a frame that has no start.
    if (record.name == noName || record.kind == Kind::PerfSample)
        return fact;
    fact.subject = record.pid;
    fact.subjectName = names.intern(names_[record.name]);
    fact.setValue(record.value);
    if (record.kind != Kind::Frame) {
        fact.kind = record.isReal ? FactKind::RealCounter : FactKind::Counter;
        return fact;
    }
    fact.kind = record.frameField == FrameEnd ? FactKind::AsyncEnd : FactKind::AsyncBegin;
    fact.spanKind = record.isActual ? SpanKind::ActualFrame : SpanKind::ExpectedFrame;
    fact.otherName = names.intern(record.isActual ? "Actual frames" : "Expected frames");
    return fact;
}

void PlatformEvents::decode(std::size_t chunk, OriginId origin, StringCache& names, DecodedChunk& out) const {
    for (std::size_t at = chunk * chunkSize; at < std::min(records_.size(), (chunk + 1) * chunkSize); ++at) {
        const Record& record = records_[at];
        const TypeId type = record.kind == Kind::PerfSample ? sampleTypes_.at(record.name)
                                                            : types_[static_cast<std::size_t>(record.kind)];
        out.events.push_back({record.stamp.time, static_cast<std::uint32_t>(at), record.tid, type, origin, 0,
                              factOf(record, names)});
    }
}

std::vector<std::string> PlatformEvents::frameValues(const Record& record, std::string_view message) const {
    constexpr std::array<std::string_view, 6> presentations{"",      "on time", "late",
                                                            "early", "dropped", "unknown"};
    const bool isEnd = record.frameField == FrameEnd;
    const bool isSurface = record.frameField == ExpectedSurface || record.frameField == ActualSurface;
    const bool isJudged = record.isActual && !isEnd;
    const std::string_view name = names_[record.name];
    return {isEnd             ? "end"
            : record.isActual ? "actual"
                              : "expected",
            std::string(tokenOfFrame(name)),
            pidText(record.pid),
            std::string(isSurface ? bytesIn(message, 5) : ""),
            std::string(isJudged ? jankOfFrame(name) : ""),
            isJudged ? nameOrNumber(presentations, numberIn(message, isSurface ? 6 : 4)) : "",
            record.expected ? std::to_string(record.expected->start) : "",
            record.expected ? std::to_string(record.expected->length()) : "",
            isSurface ? std::to_string(static_cast<std::int64_t>(numberIn(message, 3))) : "",
            std::to_string(record.value)};
}

std::vector<FieldValue> PlatformEvents::fields(std::uint32_t locator, BlockCache& blocks) const {
    const Record& record = records_[locator];
    std::vector<std::string> values;
    if (record.kind == Kind::Frame)
        values = frameValues(record, blocks.read(record.extent));
    else if (record.kind == Kind::Log)
        values = valuesOfLog(blocks.read(record.extent), record.pid);
    else if (record.kind == Kind::PerfSample)
        values = valuesOfPerfSample(blocks.read(record.extent), record.pid);
    else
        values = {std::string(names_[record.name]),
                  record.isReal ? fmt::format("{}", std::bit_cast<double>(record.value))
                                : std::to_string(record.value),
                  pidText(record.pid)};
    std::vector<FieldValue> all;
    for (const EventField& field : platformTypeOf(record.kind).fields) {
        std::string& text = values[all.size()];
        const bool isNumber = field.type != FieldType::Text && !text.empty();
        all.push_back({field.name, std::move(text), isNumber});
    }
    return all;
}

void PlatformEvents::appendText(std::uint32_t locator, BlockCache& blocks, std::string& out) const {
    const std::vector<FieldValue> all = fields(locator, blocks);
    if (records_[locator].kind == Kind::Log) { // as logcat prints it
        out += fmt::format("{} {}: {}", all[0].text, all[1].text, all[2].text);
        return;
    }
    for (const FieldValue& field : all) {
        if (!field.text.empty())
            out.append(&field == &all.front() ? "" : " ").append(field.name).append("=").append(field.text);
    }
}

} // namespace wakeline::perfetto
