#pragma once

#include "model/base/types.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wakeline::perfetto {

/// Fields of InternedData.
enum class InternedKind : std::uint8_t {
    Category = 1,
    EventName = 2,
    AnnotationName = 3,
    FunctionName = 5,
    // These three are kept as whole messages.
    Frame = 6,
    Callstack = 7,
    Mapping = 19,
    BuildId = 16,
    PathPiece = 17,
    KernelSymbol = 26,
    AnnotationText = 29
};

/// The strings that a sequence has numbered between two clearings of its state.
struct Interned {
    std::map<std::pair<InternedKind, std::uint64_t>, std::string> strings;

    /// Empty if there is none.
    [[nodiscard]] std::string_view find(InternedKind kind, std::uint64_t id) const {
        const auto found = strings.find({kind, id});
        return found == strings.end() ? std::string_view() : found->second;
    }
};

/// What the earlier packets of one writer have set up for its later ones.
struct Sequence {
    struct ClockScale {
        std::uint64_t unitNs = 1;
        bool isIncremental = false;
        /// In units.
        std::uint64_t latest = 0;
    };
    struct Defaults {
        std::uint32_t clock = 0;
        std::optional<std::uint64_t> track;
        std::vector<std::uint64_t> extraCounters;
        /// What its samples count.
        std::string sampledEvent = "perf_sample";
    };

    /// Null until something needs it.
    Interned* interned = nullptr;
    bool hasState = false;
    Defaults defaults;
    std::map<std::uint32_t, ClockScale> clocks;
    /// How often packets were lost.
    std::uint64_t drops = 0;
    /// The count of losses, its own and the file's, at its latest track event.
    std::optional<std::uint64_t> lossesSeen;

    /// From an old-style thread descriptor.
    Tid tid = unknownTid;
    Tid pid = unknownTid;
    std::uint64_t latestMicroseconds = 0;
};

} // namespace wakeline::perfetto
