#pragma once

#include "model/base/types.h"
#include "parsers/io/byte_order.h"

// What every perf record starts with, in perf.data and in the files of an LLDB bundle.

namespace wakeline::perf {

/// The kernel writes the types below `Attr`, and perf itself the rest.
enum class RecordType : std::uint32_t {
    Mmap = 1,
    Lost = 2,
    Comm = 3,
    Exit = 4,
    Throttle = 5,
    Unthrottle = 6,
    Fork = 7,
    Sample = 9,
    Mmap2 = 10,
    Aux = 11,
    LostSamples = 13,
    Switch = 14,
    SwitchCpuWide = 15,
    Attr = 64,
    TracingData = 66,
    BuildId = 67,
    IdIndex = 69,
    AuxTrace = 71,
    Feature = 80,
    Compressed = 81,
    Compressed2 = 83,
    // Those of Android's simpleperf.
    KernelSymbols = 32769,
    Split = 32772,
    SplitEnd = 32773,
    EventIds = 32774,
    InlineTracingData = 32777,
};

struct RecordHeader {
    static constexpr std::size_t ownSize = 8;
    static constexpr std::size_t largestRecord = 0xffff;

    RecordType type{};
    std::uint16_t misc = 0;
    /// Of the whole record.
    std::uint16_t size = 0;

    static RecordHeader load(const char* bytes, ByteOrder order) {
        return {RecordType{order.load<std::uint32_t>(bytes)}, order.load<std::uint16_t>(bytes + 4),
                order.load<std::uint16_t>(bytes + 6)};
    }

    /// Leaves room for types that do not exist yet.
    [[nodiscard]] bool isPlausible() const {
        const auto number = static_cast<std::uint32_t>(type);
        return (number - 1 < 127 || number - 32769 < 31) && size >= ownSize &&
               (type >= RecordType::Attr || size % 8 == 0);
    }
    [[nodiscard]] bool isSwitch() const {
        return type == RecordType::Switch || type == RecordType::SwitchCpuWide;
    }

    [[nodiscard]] bool isInKernel() const { return (misc & 7) == 1; }
    [[nodiscard]] bool isInGuest() const { return (misc & 7) >= 3; }

    // The other bits of `misc`, each for its own type of record.
    [[nodiscard]] bool isSwitchOut() const { return (misc & 0x2000) != 0; }
    [[nodiscard]] bool isPreemption() const { return (misc & 0x4000) != 0; }
    [[nodiscard]] bool isExec() const { return (misc & 0x2000) != 0; }
    [[nodiscard]] bool countsFilteredSamples() const { return (misc & 0x8000) != 0; }
};

/// What the kernel writes for a task that has already given up its ids.
constexpr Tid releasedTid = -1;

inline Tid loadTid(const char* bytes, ByteOrder order) {
    return std::max(static_cast<Tid>(order.load<std::uint32_t>(bytes)), unknownTid + 1);
}

} // namespace wakeline::perf
