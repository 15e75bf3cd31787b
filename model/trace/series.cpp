#include "model/trace/series.h"

#include <fmt/format.h>

#include <algorithm>

namespace wakeline {

void Series::append(EventId event, std::int64_t value) {
    events_.push_back(event);
    values_.push_back(isReal_ ? std::bit_cast<std::int64_t>(static_cast<double>(value)) : value);
}

void Series::appendReal(EventId event, double value) {
    if (!std::exchange(isReal_, true)) {
        for (std::int64_t& earlier : values_)
            earlier = std::bit_cast<std::int64_t>(static_cast<double>(earlier));
    }
    events_.push_back(event);
    values_.push_back(std::bit_cast<std::int64_t>(value));
}

void Series::summarize() {
    levels_.clear();
    for (std::size_t count = size(); count >= fanOut; count /= fanOut) {
        std::vector<Extremes> level(count / fanOut);
        for (std::size_t child = 0; child < level.size() * fanOut; ++child)
            level[child / fanOut].add(levels_.empty() ? Extremes{value(child), value(child)}
                                                      : levels_.back()[child]);
        levels_.push_back(std::move(level));
    }
}

std::string Series::text(std::size_t index) const {
    return isReal_ ? fmt::format("{}", value(index)) : std::to_string(values_[index]);
}

std::size_t Series::countBefore(EventId event) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(events_, event) - events_.begin());
}

Series::Extremes Series::extremes(std::size_t first, std::size_t last) const {
    Extremes result;
    for (std::size_t level = 0; first < last; ++level, first /= fanOut, last /= fanOut) {
        const auto take = [&](std::size_t index) {
            result.add(level == 0 ? Extremes{value(index), value(index)} : levels_[level - 1][index]);
        };
        for (; first < last && first % fanOut != 0; ++first)
            take(first);
        for (; first < last && last % fanOut != 0; --last)
            take(last - 1);
    }
    return result;
}

} // namespace wakeline
