#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wakeline {

/// Everything that can be wrong with a trace that still opens. Each has a code that scripts rely on.
enum class Problem : std::uint8_t {
    TruncatedFile,
    RecoveredLayout,
    DamagedMetadata,
    DamagedStream,
    DamagedChunk,
    DamagedPage,
    ShortEvent,
    UnknownEventType,
    UnreadBuffer,
    LostEvents,
    OverwrittenEvents,
    DroppedEvents,
    OutOfOrder,
    TimeOutOfRange,
    MixedClocks,
    SwitchMismatch,
    InferredGaps,
    Contradictions,
    ShiftedStates,
    NoCpu,
    ClockNotTime,
    NoEvents,
    NoSwitches,
    NoWakeups,
    OtherBuffersIgnored,
    UnmatchedSpanEnd,
    UnfinishedSpan,
    RepeatedSpanStart,
    MalformedMarker,
};

/// How a problem is reported. A parser defines constants of this type for problems that only its format has.
struct ProblemWording {
    std::string_view code;
    std::string_view message;
    bool isWarning = true;
};

struct Diagnostic {
    std::string_view code;
    std::uint64_t count = 0;
    std::string message;
    /// Warnings mean missing or doubtful data. The rest are notes, which healthy traces have too.
    bool isWarning = false;
};

/// Named counters of damage and doubt.
class Diagnostics {
public:
    /// `detail` is a sentence to follow the problem's message; the first one given is kept.
    void add(Problem problem, std::uint64_t count = 1, std::string_view detail = {});
    void add(const ProblemWording& problem, std::uint64_t count = 1, std::string_view detail = {});
    void add(const Diagnostics& other);

    [[nodiscard]] std::uint64_t count(Problem problem) const;
    [[nodiscard]] std::vector<Diagnostic> list() const;

    template <typename Archive>
    void transfer(Archive& archive) {
        archive(tallies_, formatTallies_);
    }

private:
    struct Tally {
        std::uint64_t count = 0;
        std::string detail;
        ProblemWording wording;

        void add(std::uint64_t more, std::string_view firstDetail);
        template <typename Archive>
        void transfer(Archive& archive) {
            archive(count, detail, wording.code, wording.message, wording.isWarning);
        }
    };
    std::map<Problem, Tally> tallies_;
    /// By code.
    std::map<std::string_view, Tally> formatTallies_;
};

} // namespace wakeline
