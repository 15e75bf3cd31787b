#pragma once

#include "model/trace/lane.h"
#include "views/common/time_scale.h"

namespace wakeline {

/// Decides what a lane shows in each column of pixels, and draws nothing. It stops at summaries narrower than
/// a pixel, so its cost follows the width, not the number of intervals.
class LaneSampler {
public:
    /// What is too narrow to be a Bar, added up.
    struct Column {
        /// Shares of the column's time.
        float busy = 0;
        float waiting = 0;
        /// Of the longest such interval here; negative if there is none.
        float longest = -1;
        Tag tag;
    };
    /// An interval that is wide enough to be drawn by itself.
    struct Bar {
        std::size_t index = 0;
        TimeRange times;
        Tag tag;
        /// Columns from `left` up to, but not including, `right`. They may lie a little outside the view.
        int left = 0;
        int right = 0;
    };

    void sample(const Lane& lane, const EventTable& events, const TimeScale& scale);

    [[nodiscard]] std::span<const Column> columns() const {
        return std::span(columns_).subspan(1, columns_.size() - 2);
    }
    [[nodiscard]] std::span<const Bar> bars() const { return bars_; }

private:
    void spread(double left, double right, const Column& content);
    Column& columnAt(int x);

    /// With one more at each end, which takes whatever falls outside.
    std::vector<Column> columns_;
    std::vector<Bar> bars_;
};

} // namespace wakeline
