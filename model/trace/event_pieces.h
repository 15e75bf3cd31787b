#pragma once

#include "model/base/types.h"

namespace wakeline {

/// Cuts a range into pieces of work for parallelFor().
class EventPieces {
public:
    explicit EventPieces(EventRange events, std::size_t pieceSize = 1 << 17)
        : events_(events), pieceSize_(pieceSize) {}

    [[nodiscard]] std::size_t count() const { return (events_.size() + pieceSize_ - 1) / pieceSize_; }
    [[nodiscard]] EventRange operator[](std::size_t piece) const {
        const std::size_t first = events_.first + piece * pieceSize_;
        return {static_cast<EventId>(first),
                static_cast<EventId>(std::min<std::size_t>(events_.last, first + pieceSize_))};
    }
    [[nodiscard]] double progressAfter(std::size_t piece) const {
        return static_cast<double>(piece + 1) / static_cast<double>(count());
    }

private:
    EventRange events_;
    std::size_t pieceSize_;
};

} // namespace wakeline
