#pragma once

#include "model/base/types.h"
#include "parsers/io/byte_order.h"

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace wakeline::perf {

/// The bits of `sample_type`, as far as the raw data. What follows that is not read.
enum SampleField : std::uint32_t {
    HasIp = 0x1,
    HasTid = 0x2,
    HasTime = 0x4,
    HasAddress = 0x8,
    HasCounts = 0x10,
    HasCallChain = 0x20,
    HasId = 0x40,
    HasCpu = 0x80,
    HasPeriod = 0x100,
    HasStreamId = 0x200,
    HasRaw = 0x400,
    HasIdentifier = 0x10000,
};

/// Where fields of 8 bytes lie. 0 stands for one that is absent.
struct FieldPlaces {
    std::uint8_t id = 0;
    std::uint8_t ip = 0;
    std::uint8_t tid = 0;
    std::uint8_t time = 0;
    std::uint8_t address = 0;
    std::uint8_t cpu = 0;
    std::uint8_t period = 0;
    /// Of all these fields and the record's header.
    std::uint8_t size = 0;
};

/// One event that perf was asked to record: a `perf_event_attr`.
struct Attribute {
    static constexpr std::size_t smallestSize = 64;

    std::uint32_t type = 0;
    std::uint64_t config = 0;
    std::uint64_t sampleType = 0;
    std::uint64_t readFormat = 0;
    std::optional<std::int32_t> clockId;
    /// From `--overwrite`, which keeps only each CPU's latest events.
    bool isWrittenBackward = false;
    /// Counted from the start of a sample.
    FieldPlaces inSample;
    /// Counted back from the end of the kernel's other records.
    FieldPlaces inTrailer;
    /// As the user spelled it, if the file says.
    std::string name;

    /// `bytes` holds at least `smallestSize`.
    static Attribute parse(std::string_view bytes, ByteOrder order);

    [[nodiscard]] bool has(SampleField field) const { return (sampleType & field) != 0; }
    [[nodiscard]] bool isTracepoint() const { return type == 2; }
    /// `name` or, failing that, one made from the numbers.
    [[nodiscard]] std::string displayName() const;
};

/// The attributes of a recording, and the ids by which records refer to them.
struct Attributes {
    static constexpr std::size_t mostAttributes = 32768;
    static constexpr std::size_t mostIds = std::size_t{1} << 23;

    /// An attribute has an id for each CPU or thread that it was opened on.
    struct Instance {
        std::uint32_t attribute = 0;
        std::uint32_t cpu = noCpu;
    };

    std::vector<Attribute> all;
    std::unordered_map<std::uint64_t, Instance> byId;

    /// Throws Error beyond the limits.
    void add(Attribute attribute, std::string_view ids, ByteOrder order);
    /// Takes the body of simpleperf's record of further ids. Those that are known keep their meaning.
    void addIds(std::string_view body, ByteOrder order);
    /// Takes the CPUs from the body of an ID_INDEX record.
    void readIdIndex(std::string_view body, ByteOrder order);

private:
    std::size_t idCount_ = 0;
};

} // namespace wakeline::perf
