#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/analysis/totals.h"
#include "model/base/text.h"
#include "model/filter/event_filter.h"
#include "model/reports/overview.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

using EventCounts = std::map<std::string, std::uint64_t>;

std::uint64_t totalOf(const EventCounts& counts) {
    std::uint64_t total = 0;
    for (const auto& [name, count] : counts)
        total += count;
    return total;
}

EventCounts countMatches(const Trace& trace, const std::string& filter, TimeRange range, Job& job) {
    const EventCatalog catalog(trace, job);
    printWarnings(trace, doubtsAbout(filter, catalog));
    EventCounts counts;
    for (const EventId event : EventFilter(filter, catalog).list({}, range, job))
        ++counts[catalog.types()[catalog.typeIndex(event)].name];
    if (counts.empty())
        warnIfOnlyWords(filter);
    return counts;
}

std::string asJson(const Trace& trace, EventRange events, const EventCounts& counts) {
    const SourceInfo& info = trace.info();
    const bool isEmpty = events.size() == 0;
    Json json{{"file", trace.path},
              {"format", info.format},
              {"clock", info.clock.name.empty() ? Json() : Json(info.clock.name)},
              {"time_unit", timeUnitOf(info.clock)},
              {"events", totalOf(counts)},
              {"cpus", trace.cpus.size()},
              {"threads", countThreads(trace, events)},
              {"start_ns", isEmpty ? Json() : Json(trace.events.time(events.first))},
              {"end_ns", isEmpty ? Json() : Json(trace.events.time(events.last - 1))},
              {"instances", std::vector(info.buffers.begin() + 1, info.buffers.end())},
              {"event_counts", counts},
              {"diagnostics", Json::array()}};
    for (const Figure& figure : info.figures)
        json[figure.key] = figure.value;
    for (const Diagnostic& diagnostic : trace.diagnostics.list())
        json["diagnostics"].push_back({{"code", diagnostic.code},
                                       {"count", diagnostic.count},
                                       {"message", diagnostic.message},
                                       {"severity", diagnostic.isWarning ? "warning" : "note"}});
    return jsonText(json);
}

std::string asText(const Trace& trace, TimeRange range, const EventCounts& counts, bool isFiltered) {
    std::string text;
    for (const auto& [name, value] : overviewOf(trace, range))
        text += fmt::format("{:<13} {}\n", name + ':', printable(value));
    if (isFiltered)
        text += fmt::format("{:<13} {}\n", "Matching:", counted(totalOf(counts), "event"));

    std::vector<std::pair<std::string, std::uint64_t>> byCount(counts.begin(), counts.end());
    std::ranges::stable_sort(byCount, std::greater(), &std::pair<std::string, std::uint64_t>::second);
    text += byCount.empty() ? "" : "\nEvents by name:\n";
    for (const auto& [name, count] : byCount)
        text += fmt::format("{:>13}  {}\n", groupedNumber(count), printable(name));

    const std::vector<Diagnostic> diagnostics = trace.diagnostics.list();
    text += diagnostics.empty() ? "\nNo problems were found.\n" : "\nDiagnostics:\n";
    for (const Diagnostic& diagnostic : diagnostics)
        text += fmt::format("  {} ({}): {}\n", diagnostic.code, groupedNumber(diagnostic.count),
                            printable(diagnostic.message));
    return text;
}

} // namespace

ExitStatus runInfo(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.load();
    const TimeRange range = checkTrace(*trace, arguments.range);
    const EventRange events = trace->events.within(range);
    const EventCounts counts = arguments.filter.empty() ? countEventNames(*trace, events, job)
                                                        : countMatches(*trace, arguments.filter, range, job);
    print(arguments.json ? asJson(*trace, events, counts)
                         : asText(*trace, range, counts, !arguments.filter.empty()));
    return ExitStatus::Done;
}

} // namespace wakeline
