#include "model/filter/hit_set.h"

#include <bit>
#include <numeric>

namespace wakeline {

HitSet::HitSet(EventId eventCount)
    : counts_(eventCount / blockEvents + 1),
      words_(static_cast<std::uint64_t*>(std::calloc(counts_.size() * blockWords, sizeof(std::uint64_t))),
             std::free) {
    if (!words_)
        throw std::bad_alloc();
}

void HitSet::addToBlock(std::size_t block, std::span<const std::uint64_t> words) {
    std::uint32_t added = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (words[at] == 0)
            continue;
        const std::uint64_t before = std::atomic_ref(words_[block * blockWords + at]).fetch_or(words[at]);
        added += static_cast<std::uint32_t>(std::popcount(words[at] & ~before));
    }
    counts_[block] += added;
}

std::size_t HitSet::count() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::size_t{0});
}

std::size_t HitSet::countBefore(EventId event) const {
    const EventId block = event / blockEvents;
    std::size_t sum = std::accumulate(counts_.begin(), counts_.begin() + block, std::size_t{0});
    for (std::size_t index = block * blockWords; index < event / 64; ++index)
        sum += static_cast<std::size_t>(std::popcount(word(index)));
    return sum +
           static_cast<std::size_t>(std::popcount(word(event / 64) & ((std::uint64_t{1} << event % 64) - 1)));
}

std::optional<EventId> HitSet::firstIn(EventRange range) const {
    for (std::size_t at = range.first; at < range.last;) {
        if (counts_[at / blockEvents] == 0) {
            at = (at / blockEvents + 1) * blockEvents;
        } else if (const std::uint64_t bits = word(at / 64) >> at % 64; bits == 0) {
            at = (at / 64 + 1) * 64;
        } else {
            at += static_cast<std::size_t>(std::countr_zero(bits));
            return at < range.last ? std::optional(static_cast<EventId>(at)) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<EventId> HitSet::lastIn(EventRange range) const {
    for (EventId end = range.last; end > range.first;) {
        EventId at = end - 1;
        if (counts_[at / blockEvents] == 0) {
            end = at / blockEvents * blockEvents;
        } else if (const std::uint64_t bits = word(at / 64) << (63 - at % 64); bits == 0) {
            end = at / 64 * 64;
        } else {
            at -= static_cast<EventId>(std::countl_zero(bits));
            return at >= range.first ? std::optional(at) : std::nullopt;
        }
    }
    return std::nullopt;
}

} // namespace wakeline
