#pragma once

#include "parsers/perf/host_tids.h"
#include "parsers/text/chunk_scan.h"
#include "parsers/text/plain_text.h"

#include <tuple>

namespace wakeline::text {

/// All that the first pass learns of a text: enough to decode any chunk alone, and to find any line again.
struct TextIndex {
    /// A locator is an offset from its origin's base, a multiple of this.
    static constexpr std::uint64_t segmentSize = std::uint64_t{1} << 31;
    /// Small enough for the decoded events to stay in the cache.
    static constexpr std::uint64_t chunkSize = 512 << 10;

    struct Chunk {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::uint64_t linesBefore = 0;
        std::uint64_t eventCount = 0;
        /// By the offset of the event that follows them.
        std::map<std::uint64_t, LossCount> losses;
        std::map<std::uint64_t, Tid> namelessExits;
        /// Of leaves in earlier chunks. Their origins are OriginIds.
        std::vector<LeafExits::Exit> leafExits;
    };
    struct OriginKey {
        std::string instance;
        std::uint32_t cpu = 0;
        std::uint64_t base = 0;

        bool operator<(const OriginKey& other) const {
            return std::tie(instance, cpu, base) < std::tie(other.instance, other.cpu, other.base);
        }
    };

    std::unique_ptr<InputFile> file;
    SourceInfo info;
    std::string_view whereLinesAre;
    Dialect dialect;
    /// Stream 0. Each further stream is one of `finalLosses`.
    std::vector<Chunk> chunks;
    /// Those that no event of their CPU follows.
    std::vector<LossCount> finalLosses;
    /// By TypeId.
    std::vector<EventKind> kinds;
    std::map<std::string, TypeId, std::less<>> typeOfName;
    std::map<OriginKey, OriginId> originOfKey;
    /// By OriginId.
    std::vector<std::uint64_t> bases;
    EndStates endStates;
    perf::HostTids hostTids;

    /// Throws Error if the text is no trace.
    TextIndex(PlainText text, const std::string& machine, Job& job);

    /// The kind of event that gives the schedule, of those that repeat each other. Empty if there is none.
    [[nodiscard]] std::string_view scheduleEvent() const;

    static std::uint64_t baseOf(std::uint64_t chunkStart) { return chunkStart / segmentSize * segmentSize; }
};

} // namespace wakeline::text
