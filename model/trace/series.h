#pragma once

#include "model/trace/event_table.h"

#include <bit>
#include <string>
#include <vector>

namespace wakeline {

/// A value that changes at events and holds until the next: a counter, a frequency, a plotted field.
///
/// Whole numbers are exact. One that is not turns the series into doubles. A tree of minima and maxima lets
/// painting keep every peak at a cost that does not grow with the samples.
class Series {
public:
    struct Extremes {
        double lowest = std::numeric_limits<double>::infinity();
        double highest = -std::numeric_limits<double>::infinity();

        void add(Extremes other) {
            lowest = std::min(lowest, other.lowest);
            highest = std::max(highest, other.highest);
        }
    };

    /// Building: in event order, and then summarize().
    void append(EventId event, std::int64_t value);
    void appendReal(EventId event, double value);
    void summarize();
    std::vector<EventId>& events() { return events_; }

    [[nodiscard]] std::size_t size() const { return events_.size(); }
    [[nodiscard]] bool empty() const { return events_.empty(); }
    [[nodiscard]] bool isReal() const { return isReal_; }
    [[nodiscard]] EventId event(std::size_t index) const { return events_[index]; }
    /// Only for a series that is not real.
    [[nodiscard]] std::int64_t whole(std::size_t index) const { return values_[index]; }
    [[nodiscard]] double value(std::size_t index) const {
        return isReal_ ? std::bit_cast<double>(values_[index]) : static_cast<double>(values_[index]);
    }
    /// With every digit.
    [[nodiscard]] std::string text(std::size_t index) const;

    /// How many samples come before that event.
    [[nodiscard]] std::size_t countBefore(EventId event) const;
    /// Of the samples from `first` up to, but not including, `last`.
    [[nodiscard]] Extremes extremes(std::size_t first, std::size_t last) const;

    template <typename Archive>
    void transfer(Archive& archive) {
        archive(events_, values_, levels_, isReal_);
    }

private:
    static constexpr std::size_t fanOut = 16;

    std::vector<EventId> events_;
    std::vector<std::int64_t> values_;
    std::vector<std::vector<Extremes>> levels_;
    bool isReal_ = false;
};

} // namespace wakeline
