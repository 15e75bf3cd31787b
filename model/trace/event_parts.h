#pragma once

#include "model/base/types.h"

namespace wakeline {

/// Cuts a range into pieces of work for parallelFor().
class EventParts {
public:
    explicit EventParts(EventRange events, std::size_t partSize = 1 << 17)
        : events_(events), partSize_(partSize) {}

    [[nodiscard]] std::size_t count() const { return (events_.size() + partSize_ - 1) / partSize_; }
    [[nodiscard]] EventRange operator[](std::size_t part) const {
        const std::size_t first = events_.first + part * partSize_;
        return {static_cast<EventId>(first),
                static_cast<EventId>(std::min<std::size_t>(events_.last, first + partSize_))};
    }
    [[nodiscard]] double progressAfter(std::size_t part) const {
        return static_cast<double>(part + 1) / static_cast<double>(count());
    }

private:
    EventRange events_;
    std::size_t partSize_;
};

} // namespace wakeline
