#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/output_file.h"
#include "model/query/overview.h"
#include "model/query/totals.h"
#include "model/tables/event_list.h"
#include "model/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace wakeline {
namespace {

using EventCounts = std::map<std::string, std::uint64_t>;
using Json = nlohmann::ordered_json;

EventCounts countMatches(const Trace& trace, const std::string& filter, TimeRange window, Job& job) {
    const EventCatalog catalog(trace, job);
    EventCounts counts;
    for (const EventId event : listEvents(catalog, {}, filter, window, job))
        ++counts[catalog.types()[catalog.typeIndex(event)].name];
    return counts;
}

std::string asJson(const Trace& trace, EventRange events, const EventCounts& counts) {
    const SourceInfo& info = trace.info();
    const bool isEmpty = events.size() == 0;
    std::uint64_t total = 0;
    for (const auto& [name, count] : counts)
        total += count;
    Json json{{"file", trace.path},
              {"format", info.format},
              {"clock", info.clock.name.empty() ? Json() : Json(info.clock.name)},
              {"time_unit", info.clock.countsNanoseconds ? "ns" : "ticks"},
              {"events", total},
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
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string asText(const Trace& trace, TimeRange window, const EventCounts& counts) {
    std::string text;
    for (const auto& [name, value] : overviewOf(trace, window))
        text += fmt::format("{:<13} {}\n", name + ':', printable(value));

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
    Job job(arguments.threads);
    const auto trace = arguments.traceAt(arguments.file).load(job);
    const TimeRange window = checkTrace(*trace, arguments.window);
    const EventRange events = trace->events.within(window);
    const EventCounts counts = arguments.filter.empty() ? countEventNames(*trace, events, job)
                                                        : countMatches(*trace, arguments.filter, window, job);
    writeOutput({}, {}, [&](const ByteSink& sink) {
        sink(arguments.json ? asJson(*trace, events, counts) : asText(*trace, window, counts));
    });
    return ExitStatus::Done;
}

} // namespace wakeline
