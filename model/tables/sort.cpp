#include "model/base/memory_guard.h"
#include "model/tables/cell_grid.h"
#include "model/trace/event_pieces.h"

#include <cmath>
#include <numeric>
#include <tuple>

namespace wakeline {
namespace {

struct SortKey {
    enum Group : std::uint8_t { Negative, Number, Text, Empty };

    std::uint64_t value = 0;
    std::uint32_t index = 0;
    std::uint8_t group = Empty;

    bool operator<(const SortKey& other) const {
        return std::tie(group, value, index) < std::tie(other.group, other.value, other.index);
    }
};

/// For each of the table's strings, its place in byte order.
std::vector<NameId> ranksOfTexts(const StringTable& texts) {
    std::vector<NameId> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](NameId id) { return texts[id]; });
    std::vector<NameId> ranks(order.size());
    for (NameId rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = rank;
    return ranks;
}

std::vector<SortKey> sortKeysOf(const CellGrid& grid, std::size_t count, bool isDescending) {
    const std::vector<NameId> ranks = ranksOfTexts(grid.texts());
    bool hasReals = false;
    for (std::size_t row = 0; row < count && !hasReals; ++row)
        hasReals = grid.at(row, 0).asNumber().type == Cell::Type::Real;

    std::vector<SortKey> keys(count);
    for (std::size_t row = 0; row < count; ++row) {
        const Cell cell = grid.at(row, 0).asNumber();
        SortKey& key = keys[row];
        key.index = static_cast<std::uint32_t>(row);
        if (cell.isEmpty())
            continue;
        if (!cell.isNumber()) {
            key.group = SortKey::Text;
            key.value = ranks[static_cast<NameId>(cell.integer)];
        } else {
            const double real = cell.real();
            const auto magnitude = std::bit_cast<std::uint64_t>(std::abs(real));
            key.group = real < 0 ? SortKey::Negative : SortKey::Number;
            key.value = !hasReals  ? static_cast<std::uint64_t>(cell.integer)
                        : real < 0 ? ~magnitude
                                   : magnitude;
        }
        if (isDescending) {
            key.group = static_cast<std::uint8_t>(SortKey::Text - key.group);
            key.value = ~key.value;
        }
    }
    return keys;
}

/// Sorts pieces and merges them, so that it uses the job's threads and can be cancelled.
void sortInPieces(std::vector<SortKey>& keys, Job& job) {
    constexpr std::size_t pieceSize = 1 << 16;
    const EventRange all{0, static_cast<EventId>(keys.size())};
    for (std::size_t size = pieceSize; size == pieceSize || size / 2 < keys.size(); size *= 2) {
        job.setProgress(std::log2(size / pieceSize) / std::log2(2 * keys.size() / pieceSize + 2));
        const EventPieces pieces(all, size);
        parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned) {
            const auto first = keys.begin() + pieces[piece].first;
            const auto last = keys.begin() + pieces[piece].last;
            if (size == pieceSize)
                std::sort(first, last);
            else if (pieces[piece].size() > size / 2)
                std::inplace_merge(first, first + static_cast<std::ptrdiff_t>(size / 2), last);
        });
    }
}

} // namespace

Rows Rows::sorted(std::size_t column, bool isDescending, Job& job) const {
    std::vector<SortKey> keys = inStage(job, 0.6, [&] {
        const CellGrid grid(*this, std::span(&column, 1), job);
        // What the grid gives back is enough for the merges and the order.
        requireMemory(count * sizeof(SortKey) + grid.texts().size() * 2 * sizeof(NameId));
        return sortKeysOf(grid, count, isDescending);
    });
    sortInPieces(keys, job);
    std::vector<std::uint32_t> indexes(count);
    std::ranges::transform(keys, indexes.begin(), &SortKey::index);
    return {columns, count, clock, makeReader, share(std::move(indexes))};
}

} // namespace wakeline
