#pragma once

#include "model/base/types.h"

#include <span>
#include <vector>

namespace wakeline {

/// The place, among `count` sorted values, of a percentile by nearest rank. `count` must not be 0.
std::size_t placeOfPercentile(std::size_t count, double percent);

/// Each percentile is one of the values. All are 0 if there is none.
struct Spread {
    std::size_t count = 0;
    std::int64_t min = 0;
    std::int64_t p50 = 0;
    std::int64_t p90 = 0;
    std::int64_t p99 = 0;
    std::int64_t max = 0;
    std::int64_t mean = 0;

    static Spread of(std::vector<std::int64_t> values);
};

/// Values that are not negative, ready to be drawn as a histogram and over time.
struct Distribution {
    struct Sample {
        Timestamp start = 0;
        std::int64_t value = 0;
        /// Which of the caller's things it measures.
        std::size_t source = 0;
    };
    struct Bin {
        std::size_t count = 0;
        /// Its least and its greatest sample, if it has any.
        Sample least = {};
        Sample greatest = {};
    };
    static constexpr std::size_t binCount = 30;
    static constexpr std::size_t mostPoints = 400;

    Spread spread;
    /// The values span too many powers of ten for an even axis.
    bool isLogarithmic = false;
    /// The bins divide this stretch of the axis evenly.
    double from = 0;
    double to = 1;
    std::vector<Bin> bins;
    /// All samples or, of too many, the least and the greatest of each stretch of time, so that no peak is
    /// lost.
    std::vector<Sample> points;
    /// The first that has the greatest value.
    Sample greatest;

    /// `samples` are in time order.
    static Distribution of(std::span<const Sample> samples);
    /// Where a value lies on the axis.
    [[nodiscard]] double placeOf(std::int64_t value) const;
    [[nodiscard]] std::size_t binOf(std::int64_t value) const;
};

} // namespace wakeline
