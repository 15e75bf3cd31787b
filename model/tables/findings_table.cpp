#include "model/tables/findings_table.h"
#include "model/analysis/findings/finding_text.h"
#include "model/tables/computed_table.h"

namespace wakeline {

namespace {

void addFindingCells(const Trace& trace, const Finding& finding, std::size_t rank, TableRow& row) {
    const TimeRange worst = finding.worstEpisode().times;
    row.add(rank, symptomName(finding.symptom()), finding.cause->name, cellOfThread(trace, finding.thread),
            trace.threadName(finding.thread), worst.start, worst.length(), finding.episodes.size(),
            cellOfThread(trace, finding.diagnosis.culprit), finding.diagnosis.culpritName,
            summaryOf(trace, finding), adviceOf(trace, finding),
            finding.diagnosis.isSure && finding.cause != &unknownCause, finding.rhythm.period,
            finding.rhythm.period ? std::optional(finding.missedPeriods) : std::nullopt,
            cellOfCpu(finding.diagnosis.cpu));
    row.thread = finding.thread;
}

} // namespace

void fillFindingRow(const Trace& trace, const Finding& finding, std::size_t rank, TableRow& row) {
    addFindingCells(trace, finding, rank, row);
    row.add(cellOfMachine(trace));
}

TableDefinition findingsTable() {
    using Ranked = std::pair<std::size_t, Finding>;
    const auto compute = [](const Trace& trace, TimeRange range, Job& job) {
        std::vector<Ranked> rows;
        for (Finding& finding : diagnose(trace, {range}, job).ranked)
            rows.emplace_back(rows.size() + 1, std::move(finding));
        return rows;
    };
    return computedTable(
        {"findings", "delays that matter, and their causes",
         columnsCalled("rank symptom:text cause:text tid comm:text ts_ns dur_ns count culprit_tid "
                       "culprit:text summary:text advice:text sure period_ns missed cpu")},
        compute, [](const Trace& trace, const Ranked& entry, TableRow& row) {
            addFindingCells(trace, entry.second, entry.first, row);
        });
}

} // namespace wakeline
