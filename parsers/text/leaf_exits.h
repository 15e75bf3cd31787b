#pragma once

#include "parsers/text/event_line.h"

#include <map>
#include <vector>

namespace wakeline::text {

/// function_graph prints a call that makes no others as one line. Its exit waits here until the text reaches
/// that time. Times are printed rounded, so it must also never come after the thread's next line.
class LeafExits {
public:
    /// A thread. The idle task is one for each CPU.
    using Runner = std::uint64_t;

    struct Exit {
        Timestamp time = 0;
        Runner runner = 0;
        /// Of the leaf's line.
        std::uint64_t offset = 0;
        Tid tid = unknownTid;
        /// What this numbers is the caller's business.
        std::uint32_t origin = 0;
    };

    static Runner runnerOf(const EventLine& event) {
        return event.tid > 0 ? static_cast<Runner>(event.tid) : (Runner{1} << 32 | event.cpu);
    }
    /// Absent unless the event, a `funcgraph_entry`, is a leaf.
    static std::optional<Exit> of(const EventLine& event, std::uint64_t offset, std::uint32_t origin);

    [[nodiscard]] bool isEmpty() const { return byTime_.empty(); }
    /// The runner must have none waiting.
    void add(const Exit& exit);
    /// Appends the exits up to `time`.
    void releaseUntil(Timestamp time, std::vector<Exit>& out);
    /// Appends the runner's exit, if it has one.
    void releaseRunner(Runner runner, std::vector<Exit>& out);

private:
    using Place = std::pair<Timestamp, std::uint64_t>;

    std::map<Place, Exit> byTime_;
    std::map<Runner, Place> byRunner_;
};

} // namespace wakeline::text
