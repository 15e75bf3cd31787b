#pragma once

#include "parsers/perf/attributes.h"
#include "parsers/perf/record_header.h"

#include <array>

namespace wakeline::perf {

/// What the kernel's records have in common. The views point into the bytes that were parsed.
struct Record {
    RecordHeader header;
    std::uint32_t attribute = 0;
    /// 0 if it has none, as in the records that perf makes up for threads that already exist.
    std::uint64_t rawTime = 0;
    std::uint32_t cpu = noCpu;
    /// The task that was on the CPU.
    Tid pid = unknownTid;
    Tid tid = unknownTid;
    /// A sample's raw data. For other records, what lies between the header and the trailer.
    std::string_view body;
    /// A sample's addresses, of 8 bytes each.
    std::string_view callChain;

    [[nodiscard]] Timestamp time() const {
        return static_cast<Timestamp>(std::min<std::uint64_t>(rawTime, timeLimit));
    }
    [[nodiscard]] bool isTaskRecord() const {
        return header.type == RecordType::Comm || header.type == RecordType::Fork ||
               header.type == RecordType::Exit;
    }
    /// Whether it is a row of the event table.
    [[nodiscard]] bool isEvent() const {
        return header.type == RecordType::Sample || header.isSwitch() || (isTaskRecord() && rawTime != 0);
    }
};

/// The body of a COMM, FORK or EXIT record.
struct TaskRecord {
    Tid pid = unknownTid;
    Tid tid = unknownTid;
    Tid parentPid = unknownTid;
    Tid parentTid = unknownTid;
    std::string_view name;

    static TaskRecord of(const Record& record, ByteOrder order);
};

/// Takes records apart by the layout of their attributes. Each thread needs its own.
class RecordParser {
public:
    RecordParser(const Attributes& attributes, ByteOrder order) : attributes_(attributes), order_(order) {}

    /// Whether parse() takes records of this type.
    static constexpr bool reads(RecordType type) {
        using enum RecordType;
        return type == Sample || type == SwitchCpuWide || type == Switch || type == Comm || type == Fork ||
               type == Exit || type == Lost || type == LostSamples;
    }

    /// `bytes` is a whole record. Returns false if it is damaged.
    [[nodiscard]] bool parse(RecordHeader header, std::string_view bytes, Record& record);

private:
    using Instance = Attributes::Instance;
    struct CachedId {
        std::uint64_t id = 0;
        const Instance* instance = nullptr;
    };

    const Instance* instanceOf(std::uint64_t id);
    bool parseSampleTail(const Attribute& attribute, std::string_view tail, Record& record) const;
    bool checkBody(Record& record) const;

    const Attributes& attributes_;
    ByteOrder order_;
    std::array<CachedId, 1024> cachedIds_{};
};

} // namespace wakeline::perf
