#include "model/reports/field_plot.h"

#include "model/base/text.h"
#include "model/filter/event_filter.h"
#include "model/tables/cell_grid.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace wakeline {
namespace {

struct PlotGroup {
    Cell value;
    Series series;
};

bool comesBeforeInPlot(const PlotGroup& left, const PlotGroup& right) {
    const Cell first = left.value.asNumber();
    const Cell second = right.value.asNumber();
    if (first.isNumber() != second.isNumber())
        return first.isNumber();
    return first.isNumber() ? std::is_lt(compareNumbers(first, second)) : first.text < second.text;
}

std::string plotNote(const PlotRequest& request, std::size_t events, std::size_t notNumbers,
                     std::size_t overLimit) {
    if (events == 0)
        return fmt::format("No {} event passes the filter.", request.eventName);
    if (notNumbers == events)
        return fmt::format("Cannot plot {}: it is not a number in any {} event{}.", request.field,
                           request.eventName, request.filter.empty() ? "" : " that passes the filter");
    std::string note;
    if (notNumbers != 0)
        note = fmt::format("Left out: {} in which {} is no number. ", counted(notNumbers, "event"),
                           request.field);
    if (overLimit != 0) {
        note += fmt::format("Only the first {} values of {} are plotted, which leaves out {}.",
                            FieldPlot::mostSeries, request.splitBy, counted(overLimit, "event"));
    }
    return std::string(trimmedEnd(note));
}

} // namespace

FieldPlot plotField(const EventCatalog& catalog, const PlotRequest& request, Job& job) {
    if (const auto message = catalog.missingEventMessage(request.eventName))
        throw Error(*message);
    const EventView view(catalog, request.eventName);
    const bool isSplit = !request.splitBy.empty();
    std::vector<std::size_t> columns{view.requireField(request.field)};
    if (isSplit)
        columns.push_back(view.requireField(request.splitBy));
    const EventFilter filter(request.filter, catalog, request.scope);
    const auto listed = share(inStage(job, 0.1, [&] { return filter.list(view, {}, job); }));
    const std::vector<EventId>& events = *listed;
    const CellGrid grid =
        inStage(job, 0.7, [&] { return CellGrid(view.rows(catalog.trace(), listed), columns, job); });

    std::vector<PlotGroup> groups;
    std::map<std::pair<Cell::Type, std::int64_t>, std::size_t> groupOfValue;
    std::size_t notNumbers = 0;
    std::size_t overLimit = 0;
    for (std::size_t row = 0; row < events.size(); ++row) {
        job.throwIfCancelled();
        job.setProgress(row, events.size());
        const Cell value = grid.at(row, 0).asNumber();
        if (!value.isNumber() || !std::isfinite(value.real())) {
            ++notNumbers;
            continue;
        }
        const Cell key = isSplit ? grid.at(row, 1) : Cell();
        auto group = groupOfValue.find({key.type, key.integer});
        if (group == groupOfValue.end()) {
            if (groups.size() == FieldPlot::mostSeries) {
                ++overLimit;
                continue;
            }
            group = groupOfValue.emplace(std::pair(key.type, key.integer), groups.size()).first;
            groups.push_back({key, {}});
        }
        Series& series = groups[group->second].series;
        value.type == Cell::Type::Integer ? series.append(events[row], value.integer)
                                          : series.appendReal(events[row], value.real());
    }

    std::stable_sort(groups.begin(), groups.end(), comesBeforeInPlot);
    FieldPlot plot{{}, plotNote(request, events.size(), notNumbers, overLimit)};
    for (PlotGroup& group : groups) {
        group.series.summarize();
        const std::string value = group.value.isEmpty() ? "empty" : group.value.toString();
        plot.lines.push_back(
            {isSplit ? fmt::format("{}, {} {}", request.field, request.splitBy, value) : request.field,
             std::move(group.series)});
    }
    return plot;
}

} // namespace wakeline
