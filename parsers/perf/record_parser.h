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
        return header.type == RecordType::Sample ? !isOffCpuTotal()
                                                 : header.isSwitch() || (isTaskRecord() && rawTime != 0);
    }
    /// For a sample. perf gives these a dummy time, so that they sort last.
    [[nodiscard]] bool isOffCpuTotal() const { return rawTime >= ~std::uint64_t{0} << 32; }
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

    const Instance* instanceOf(std::uint64_t id) {
        const CachedId& cached = cachedIds_[id % cachedIds_.size()];
        return cached.id == id && cached.instance != nullptr ? cached.instance : lookUp(id);
    }
    const Instance* lookUp(std::uint64_t id);
    /// The bytes that a sample's counter values take, or more than `tail` has.
    [[nodiscard]] std::uint64_t sizeOfCounts(std::uint64_t readFormat, std::string_view tail) const;
    bool parseSampleTail(const Attribute& attribute, std::string_view tail, Record& record) const;
    bool checkBody(Record& record) const;

    const Attributes& attributes_;
    ByteOrder order_;
    std::array<CachedId, 1024> cachedIds_{};
};

// These run twice for every event of a load.

[[gnu::always_inline]] inline bool
RecordParser::parseSampleTail(const Attribute& attribute, std::string_view tail, Record& record) const {
    if (attribute.has(HasCounts)) [[unlikely]] {
        const std::uint64_t size = sizeOfCounts(attribute.readFormat, tail);
        if (size > tail.size())
            return false;
        tail.remove_prefix(size);
    }
    if (attribute.has(HasCallChain)) {
        if (tail.size() < 8 || order_.load<std::uint64_t>(tail.data()) > tail.size() / 8 - 1)
            return false;
        record.callChain = tail.substr(8, 8 * order_.load<std::uint64_t>(tail.data()));
        tail.remove_prefix(8 + record.callChain.size());
    }
    if (attribute.has(HasRaw)) {
        if (tail.size() < 4 || order_.load<std::uint32_t>(tail.data()) > tail.size() - 4)
            return false;
        record.body = {tail.data() + 4, order_.load<std::uint32_t>(tail.data())};
    }
    return true;
}

[[gnu::always_inline]] inline bool RecordParser::parse(RecordHeader header, std::string_view bytes,
                                                       Record& record) {
    if (attributes_.all.empty())
        return false;
    const bool isSample = header.type == RecordType::Sample;
    const auto placesOf = [&](const Attribute& one) -> const FieldPlaces& {
        return isSample ? one.inSample : one.inTrailer;
    };
    const auto at = [&](std::size_t place) {
        return bytes.data() + (isSample ? place : bytes.size() - place);
    };

    // Attributes may differ in their fields, but perf sees to it that all have the id in one place.
    const std::size_t idPlace = placesOf(attributes_.all.front()).id;
    if (bytes.size() < idPlace + 8)
        return false;
    const Instance* instance = instanceOf(idPlace == 0 ? 0 : order_.load<std::uint64_t>(at(idPlace)));
    if (instance == nullptr)
        return false;
    const Attribute& attribute = attributes_.all[instance->attribute];
    const FieldPlaces& places = placesOf(attribute);
    if (bytes.size() < places.size)
        return false;

    record = {};
    record.header = header;
    record.attribute = instance->attribute;
    record.cpu = places.cpu != 0 ? order_.load<std::uint32_t>(at(places.cpu)) : instance->cpu;
    if (places.time != 0) {
        const auto time = order_.load<std::uint64_t>(at(places.time));
        record.rawTime = time == ~std::uint64_t{0} ? 0 : time;
    }
    if (places.tid != 0) {
        record.pid = loadTid(at(places.tid), order_);
        record.tid = loadTid(at(places.tid) + 4, order_);
    }
    if (record.cpu >= maxCpus && record.cpu != noCpu)
        return false;
    if (isSample)
        return parseSampleTail(attribute, bytes.substr(places.size), record);
    record.body = bytes.substr(RecordHeader::ownSize, bytes.size() - places.size);
    return checkBody(record);
}

} // namespace wakeline::perf
