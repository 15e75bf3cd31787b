#include "model/tables/binder_totals.h"

#include "model/trace/labels.h"

namespace wakeline {

SummaryForm<BinderUsage> binderTotalsForm() {
    const auto fill = [](const Trace& trace, const BinderUsage& usage, TableRow& row) {
        const Process* server = usage.server == noProcess ? nullptr : &trace.processes[usage.server];
        const std::int64_t complete = usage.count - usage.incomplete;
        row.add(server == nullptr ? "" : shortNameOfProcess(trace, *server),
                cellOfTid(server == nullptr ? unknownTid : server->pid), usage.count, usage.total,
                complete == 0 ? Cell() : Cell::ofInteger(usage.total / complete),
                complete == 0 ? Cell() : Cell::ofInteger(usage.max), usage.incomplete);
    };
    return {{{"server", ColumnInfo::Text, "Server", 24},
             {"pid", ColumnInfo::Integer, "Pid"},
             {"count", ColumnInfo::Count, "Calls"},
             {"total_ns", ColumnInfo::Duration, "Total"},
             {"mean_ns", ColumnInfo::Duration, "Mean"},
             {"max_ns", ColumnInfo::Duration, "Maximum"},
             {"incomplete", ColumnInfo::Count, "Incomplete"}},
            fill};
}

TableDefinition binderTotalsTable() {
    return binderTotalsForm().table("binder_totals", "binder calls, by server", usageByServer);
}

} // namespace wakeline
