#pragma once

#include "model/analysis/activation_list.h"
#include "model/analysis/residency.h"
#include "model/analysis/thread_moves.h"
#include "model/analysis/usage.h"
#include "model/tables/computed_table.h"

namespace wakeline {

/// The columns of an analysis that adds up a range, which a table and the Selection panel share.
template <typename Element>
struct SummaryForm {
    std::vector<ColumnInfo> columns;
    std::function<void(const Trace&, const Element&, TableRow&)> fill;

    /// A row's index is that of its element.
    [[nodiscard]] Rows rows(const Shared<Trace>& trace, const Shared<std::vector<Element>>& elements) const {
        return Rows::of(columns, elements->size(), trace->clock(),
                        [trace, elements, fillOne = fill](std::size_t index, TableRow& row) {
                            fillOne(*trace, (*elements)[index], row);
                        });
    }
    /// `compute(trace, range, tracks, job)` gives the elements.
    template <typename Compute>
    [[nodiscard]] TableDefinition table(std::string_view name, std::string_view summary,
                                        Compute compute) const {
        return computedTable(
            {name, summary, columns},
            [compute](const Trace& trace, TimeRange range, Job& job) {
                return compute(trace, range, TrackChoice(), job);
            },
            fill);
    }
};

SummaryForm<CpuUsage> cpuUsageForm();
SummaryForm<StateUsage> stateTotalsForm();
SummaryForm<WakerTotals> wakersForm();
SummaryForm<ActivationTotals> activationTotalsForm();
SummaryForm<Residency> frequencyResidencyForm();
SummaryForm<Residency> idleResidencyForm();
SummaryForm<CounterTotals> counterTotalsForm();

} // namespace wakeline
