#pragma once

#include "model/filter/hit_set.h"
#include "model/trace/trace.h"

namespace wakeline {

/// The hits of one block, before they are published.
class BlockHits {
public:
    BlockHits(const Trace& trace, std::size_t block)
        : block_(block), first_(static_cast<EventId>(block * HitSet::blockEvents)),
          last_(first_ + std::min(HitSet::blockEvents, trace.events.size() - first_)) {}

    [[nodiscard]] EventRange events() const { return {first_, last_}; }
    void set(EventId event, bool isHit) {
        words_[(event - first_) / 64] |= static_cast<std::uint64_t>(isHit) << event % 64;
    }
    void publish(HitSet& hits) const { hits.addToBlock(block_, words_); }
    [[nodiscard]] const HitSet::Block& words() const { return words_; }

    /// Sets the event that starts each interval of the lane for which `isHit(index)`.
    template <typename IsHit>
    void scan(const Lane& lane, IsHit isHit) {
        if (lane.empty() || lane[0].event >= last_ || lane[lane.size()].event < first_)
            return;
        for (std::size_t at = lane.firstEndingFrom(first_); at < lane.size() && lane[at].event < last_;
             ++at) {
            if (lane[at].event >= first_)
                set(lane[at].event, isHit(at));
        }
    }

private:
    std::size_t block_;
    EventId first_;
    EventId last_;
    HitSet::Block words_{};
};

} // namespace wakeline
