#pragma once

#include "model/base/string_table.h"
#include "model/filter/search.h"
#include "model/tables/cursor.h"
#include "model/tables/event_catalog.h"

namespace wakeline {

/// A query whose result is shown as a track. The members are as for SqlRequest.
struct QueryTrackRequest {
    std::string query;
    TimeRange range = {};
    std::string filter = {};
    SearchScope scope = {};

    /// The query, and what narrows it.
    [[nodiscard]] std::string description(const Clock& clock) const;
    bool operator==(const QueryTrackRequest&) const = default;
};

/// A result with `ts_ns` as bars, if it has `dur_ns`, or as lines, if it has `value`. The first column of
/// text names a bar, or the line that a sample belongs to. Its times need not be those of events, so it has
/// no lanes.
struct QueryTrack {
    static constexpr std::size_t mostLanes = 256;
    static constexpr std::size_t mostLines = 256;

    struct Bar {
        TimeRange times;
        NameId name = noName;
    };
    struct Line {
        std::string name;
        /// Where a Series has event ids, this one has indexes of `times`.
        Series series = {};
        std::vector<Timestamp> times = {};
    };

    /// In each, the bars are in order and do not overlap.
    std::vector<std::vector<Bar>> lanes;
    std::unique_ptr<StringTable> names = std::make_unique<StringTable>();
    std::vector<Line> lines;
    /// Sentences on what was left out; often empty.
    std::string note;
};

/// Whether a result with these columns can be a track.
bool canBeTrack(std::span<const ColumnInfo> columns);

/// Throws what openQuery() does, and Error for a result that cannot be a track.
QueryTrack trackOfQuery(const Catalogs& catalogs, const QueryTrackRequest& request, Job& job);

} // namespace wakeline
