#pragma once

#include "model/export/row_sink.h"
#include "model/filter/chosen_rows.h"

namespace wakeline {

enum class ProfileKind : std::uint8_t { Running, Blocked };

struct ProfileQuery {
    ProfileKind kind = ProfileKind::Running;
    /// A sleep counts as far as it lies inside.
    TimeRange range = {};
    /// Absent for all tracks. A sleep belongs to the CPU that it left.
    std::optional<TrackSet> tracks = {};
    /// Which samples to count. Empty for those of which there are most.
    std::string event = {};
    /// On the table `samples`, or on `states`.
    std::string filter = {};
};

/// Where threads ran, by samples, or where they slept, by the time until they ran again.
struct Profile {
    /// A function, or the name of a thread.
    struct Frame {
        std::string name;
        bool isThread = false;
        /// Null for a thread. It lives as long as the trace.
        const Function* function = nullptr;
    };
    /// All that has one stack. Its first frame is the thread's name.
    struct Line {
        std::vector<std::uint32_t> frames;
        std::int64_t weight = 0;
    };
    /// A sample, or the start of a sleep.
    struct Moment {
        EventId event = 0;
        ThreadId thread = 0;
        std::uint32_t line = 0;
    };

    ProfileKind kind = ProfileKind::Running;
    Clock clock = {};
    /// The event that was counted, and all that could have been, the most frequent first.
    std::string event = {};
    std::vector<std::string> events = {};
    /// Sorted by name. Functions of one name are one frame.
    std::vector<Frame> frames = {};
    /// Sorted by their frames.
    std::vector<Line> lines = {};
    /// In time order.
    std::vector<Moment> moments = {};
    std::int64_t total = 0;
    /// Of the total. Its lines have only a thread.
    std::int64_t withoutStack = 0;

    /// "1,018 samples" or "488 ms".
    [[nodiscard]] std::string weightText(std::int64_t weight) const;
    /// "1,691 samples of cpu-clock", "666 ms blocked".
    [[nodiscard]] std::string summary() const;
    /// Sentences on what is missing.
    [[nodiscard]] std::vector<std::string> notes() const;
};

/// Throws FilterError or Error.
Profile profileOf(const Trace& trace, const ProfileQuery& query, Job& job);

/// Whether the trace can have such a profile. It reads no file.
bool mayHaveProfile(const Trace& trace, ProfileKind kind);
/// Samples, unless the trace has only the stacks of sleeps.
ProfileKind usualProfileKind(const Trace& trace);
/// For a profile that came out empty, with what to record.
std::string whyNoProfile(const Trace& trace, ProfileKind kind);

struct FunctionTotal {
    std::uint32_t frame = 0;
    std::int64_t self = 0;
    /// A function that calls itself counts once.
    std::int64_t total = 0;
};

/// The largest `self` first.
std::vector<FunctionTotal> functionTotals(const Profile& profile);
Rows functionRows(const Shared<Profile>& profile, const Shared<std::vector<FunctionTotal>>& totals);

} // namespace wakeline
