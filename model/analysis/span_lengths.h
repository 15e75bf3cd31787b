#pragma once

#include "model/analysis/distribution.h"
#include "model/base/job.h"
#include "model/trace/rows.h"

namespace wakeline {

// How long the spans of one name take. Only the complete ones are measured, and always whole.

struct SpanLengths {
    std::string_view name;
    SpanKind kind = SpanKind::Sync;
    std::vector<Duration> lengths = {};
    std::int64_t incomplete = 0;
    /// The start of the longest.
    std::optional<Timestamp> slowest = {};
};
/// Of the spans that touch the range, by name. Instants are left out.
std::vector<SpanLengths> lengthsOfSpans(const Trace& trace, TimeRange range, Job& job);

/// All the spans of one name and kind, on whichever track.
class Namesakes {
public:
    /// False for an instant, and for a span on a track that the user added.
    static bool canBeFoundFor(const Trace& trace, IntervalRef span);
    Namesakes(const Trace& trace, IntervalRef span, Job& job);

    [[nodiscard]] bool includes(const Trace& trace, IntervalRef span) const;
    /// A sample's source is for at().
    [[nodiscard]] const Distribution& distribution() const { return distribution_; }
    [[nodiscard]] std::size_t size() const { return spans_.size(); }
    [[nodiscard]] std::size_t incomplete() const { return spans_.size() - distribution_.spread.count; }
    /// In order of their starts, with the incomplete ones.
    [[nodiscard]] IntervalRef at(std::size_t place) const {
        return {lanes_[spans_[place].lane], spans_[place].index};
    }
    /// Of a span that it includes.
    [[nodiscard]] std::size_t placeOf(const Trace& trace, IntervalRef span) const;

private:
    struct Entry {
        EventId start = 0;
        std::uint32_t lane = 0;
        std::uint32_t index = 0;
    };

    SpanKind kind_;
    NameId name_;
    std::vector<LaneRef> lanes_;
    std::vector<Entry> spans_;
    Distribution distribution_;
};

} // namespace wakeline
