#include "model/analysis/span_lengths.h"
#include "model/analysis/usage.h"
#include "model/tables/computed_table.h"

namespace wakeline {

TableDefinition spanTotalsTable() {
    return computedTable(
        {"span_totals", "total and self time, by name and owner",
         columnsCalled("name:text kind:text count total_ns self_ns max_ns incomplete tid cpu")},
        [](const Trace& trace, TimeRange range, Job& job) {
            return usageBySpan(trace, range, {}, job, SpanGrouping::ByNameAndOwner);
        },
        [](const Trace& trace, const SpanUsage& usage, TableRow& row) {
            row.add(usage.name, spanKindName(usage.kind), usage.count, usage.total, usage.self, usage.max,
                    usage.incomplete, cellOfThread(trace, usage.thread), cellOfCpu(usage.cpu));
            row.thread = usage.thread;
            row.cpu = usage.cpu;
        });
}

TableDefinition spanLengthsTable() {
    using Entry = std::pair<Spread, SpanLengths>;
    return computedTable(
        {"span_lengths", "how long the spans of each name take",
         columnsCalled("name:text kind:text count min_ns p50_ns p90_ns p99_ns max_ns mean_ns slowest_ts_ns "
                       "incomplete")},
        [](const Trace& trace, TimeRange range, Job& job) {
            std::vector<Entry> entries;
            for (SpanLengths& spans : lengthsOfSpans(trace, range, job)) {
                const Spread spread = Spread::of(std::exchange(spans.lengths, {}));
                entries.emplace_back(spread, std::move(spans));
            }
            return entries;
        },
        [](const Trace&, const Entry& entry, TableRow& row) {
            const auto& [spread, spans] = entry;
            row.add(spans.name, spanKindName(spans.kind), spread.count);
            for (const Duration figure :
                 {spread.min, spread.p50, spread.p90, spread.p99, spread.max, spread.mean})
                row.add(spread.count != 0 ? Cell::ofInteger(figure) : Cell());
            row.add(spans.slowest, spans.incomplete);
        });
}

} // namespace wakeline
