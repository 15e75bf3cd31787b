#include "parsers/perf/chunk_plan.h"

#include <numeric>

namespace wakeline::perf {

std::vector<PlannedChunk> planChunks(const std::vector<Piece>& pieces) {
    std::vector<std::uint32_t> byTime(pieces.size());
    std::iota(byTime.begin(), byTime.end(), 0);
    std::ranges::stable_sort(byTime, {}, [&](std::uint32_t index) { return pieces[index].earliest; });

    std::vector<PlannedChunk> chunks(1);
    std::uint64_t freshBytes = 0;
    std::uint64_t repeatedBytes = 0;
    for (const std::uint32_t index : byTime) {
        const Piece& piece = pieces[index];
        // A chunk that reads much again must also bring much that is new, or the work would be quadratic.
        if (freshBytes >= std::max<std::uint64_t>(Piece::usualSize, repeatedBytes)) {
            PlannedChunk next{{piece.earliest, timeLimit}, {}};
            freshBytes = repeatedBytes = 0;
            for (const std::uint32_t earlier : chunks.back().pieces) {
                if (pieces[earlier].latest >= piece.earliest) {
                    next.pieces.push_back(earlier);
                    repeatedBytes += pieces[earlier].size;
                }
            }
            chunks.back().times.end = piece.earliest - 1;
            chunks.push_back(std::move(next));
        }
        chunks.back().pieces.push_back(index);
        freshBytes += piece.size;
    }
    for (PlannedChunk& chunk : chunks)
        std::ranges::sort(chunk.pieces);
    return chunks;
}

} // namespace wakeline::perf
