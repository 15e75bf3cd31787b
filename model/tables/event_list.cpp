#include "model/tables/event_list.h"

#include "model/filter/event_matcher.h"
#include "model/tables/cell_grid.h"
#include "model/trace/event_parts.h"

#include <cmath>
#include <numeric>
#include <tuple>

namespace wakeline {
namespace {

struct EventSortKey {
    enum Group : std::uint8_t { Negative, Number, Text, Empty };

    std::uint64_t value = 0;
    EventId event = 0;
    std::uint8_t group = Empty;

    bool operator<(const EventSortKey& other) const {
        return std::tie(group, value, event) < std::tie(other.group, other.value, other.event);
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

std::vector<EventSortKey> sortKeysOf(const CellGrid& grid, std::span<const EventId> events,
                                     bool isDescending) {
    const std::vector<NameId> ranks = ranksOfTexts(grid.texts());
    bool hasReals = false;
    for (std::size_t row = 0; row < events.size() && !hasReals; ++row)
        hasReals = grid.at(row, 0).asNumber().type == Cell::Type::Real;

    std::vector<EventSortKey> keys(events.size());
    for (std::size_t row = 0; row < events.size(); ++row) {
        const Cell cell = grid.at(row, 0).asNumber();
        EventSortKey& key = keys[row];
        key.event = events[row];
        if (cell.isEmpty())
            continue;
        if (!cell.isNumber()) {
            key.group = EventSortKey::Text;
            key.value = ranks[static_cast<NameId>(cell.integer)];
        } else {
            const double real = cell.real();
            const auto magnitude = std::bit_cast<std::uint64_t>(std::abs(real));
            key.group = real < 0 ? EventSortKey::Negative : EventSortKey::Number;
            key.value = !hasReals  ? static_cast<std::uint64_t>(cell.integer)
                        : real < 0 ? ~magnitude
                                   : magnitude;
        }
        if (isDescending) {
            key.group = static_cast<std::uint8_t>(EventSortKey::Text - key.group);
            key.value = ~key.value;
        }
    }
    return keys;
}

/// Sorts pieces and merges them, so that it uses the job's threads and can be cancelled.
void sortInPieces(std::vector<EventSortKey>& keys, Job& job) {
    constexpr std::size_t pieceSize = 1 << 16;
    const EventRange all{0, static_cast<EventId>(keys.size())};
    for (std::size_t size = pieceSize; size == pieceSize || size / 2 < keys.size(); size *= 2) {
        job.setProgress(std::log2(size / pieceSize) / std::log2(2 * keys.size() / pieceSize + 2));
        const EventParts parts(all, size);
        parallelFor(job, parts.count(), [&](std::size_t part, unsigned) {
            const auto first = keys.begin() + parts[part].first;
            const auto last = keys.begin() + parts[part].last;
            if (size == pieceSize)
                std::sort(first, last);
            else if (parts[part].size() > size / 2)
                std::inplace_merge(first, first + static_cast<std::ptrdiff_t>(size / 2), last);
        });
    }
}

} // namespace

std::vector<EventId> listEvents(const EventCatalog& catalog, const EventView& view, std::string_view filter,
                                TimeRange window, Job& job) {
    const EventFilter compiled(filter, catalog);
    const EventParts parts(catalog.trace().events.within(window));
    std::vector<std::vector<EventId>> eventsOfPart(parts.count());
    std::vector<std::unique_ptr<EventMatcher>> matchers(job.threads());
    parallelFor(job, parts.count(), [&](std::size_t part, unsigned worker) {
        if (!matchers[worker])
            matchers[worker] = std::make_unique<EventMatcher>(compiled);
        const EventRange events = parts[part];
        std::vector<EventId> found;
        for (EventId event = events.first; event < events.last; ++event) {
            if (view.contains(event) && matchers[worker]->matches(event))
                found.push_back(event);
        }
        eventsOfPart[part].assign(found.begin(), found.end());
        job.setProgress(parts.progressAfter(part));
    });

    std::size_t count = 0;
    for (const std::vector<EventId>& part : eventsOfPart)
        count += part.size();
    std::vector<EventId> events;
    events.reserve(count);
    for (const std::vector<EventId>& part : eventsOfPart)
        events.insert(events.end(), part.begin(), part.end());
    return events;
}

std::vector<EventId> sortEvents(const Trace& trace, const EventView& view, std::vector<EventId> events,
                                std::size_t column, bool isDescending, Job& job) {
    std::vector<EventSortKey> keys = inStage(job, 0.6, [&] {
        return sortKeysOf(CellGrid(trace, view, events, std::span(&column, 1), job), events, isDescending);
    });
    sortInPieces(keys, job);
    for (std::size_t row = 0; row < keys.size(); ++row)
        events[row] = keys[row].event;
    return events;
}

} // namespace wakeline
