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

EventCounts countMatches(const EventCatalog& catalog, const EventFilter& filter, TimeRange range, Job& job) {
    EventCounts counts;
    for (const EventId event : filter.list({}, range, job))
        ++counts[catalog.types()[catalog.typeIndex(event)].name];
    return counts;
}

Json asJson(const Trace& trace, EventRange events, const EventCounts& counts) {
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
    return json;
}

/// The keys of one trace tell of the first machine, or count all where they count.
Json joinedJson(const Machines& machines, std::vector<Json> each) {
    Json all = each.front();
    for (std::size_t at = 0; at < each.size(); ++at) {
        const Machine& machine = machines[at]->machine;
        Json& one = each[at];
        one.update({{"machine", machine.name},
                    {"offset_ns", machine.offset},
                    {"aligned_by", textOrNull(alignmentName(machine.alignment))}});
        if (at == 0)
            continue;
        for (const char* key : {"events", "cpus", "threads"})
            all[key] = all[key].get<std::uint64_t>() + one[key].get<std::uint64_t>();
        for (const auto& [name, count] : one["event_counts"].items())
            all["event_counts"][name] =
                all["event_counts"].value(name, std::uint64_t{0}) + count.get<std::uint64_t>();
        all["diagnostics"].insert(all["diagnostics"].end(), one["diagnostics"].begin(),
                                  one["diagnostics"].end());
        if (!one["start_ns"].is_null() && (all["start_ns"].is_null() || one["start_ns"] < all["start_ns"]))
            all["start_ns"] = one["start_ns"];
        all["end_ns"] = std::max(all["end_ns"], one["end_ns"]); // null is the least
    }
    all["machines"] = std::move(each);
    return all;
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
    const Machines machines = job.load();
    const TimeRange range = checkTraces(machines, arguments.range);
    const bool isFiltered = !arguments.filter.empty();
    const CatalogCaches caches(machines);
    const Catalogs catalogs = isFiltered ? caches.get(job) : Catalogs();
    if (isFiltered)
        printWarnings(*machines.front(), MachineRows(catalogs, {.filter = arguments.filter}, job).doubts());
    std::vector<Json> json;
    std::string text;
    std::uint64_t total = 0;
    for (std::size_t at = 0; at < machines.size(); ++at) {
        const Trace& trace = *machines[at];
        const EventRange events = trace.events.within(range);
        const EventCounts counts =
            isFiltered ? countMatches(*catalogs[at],
                                      EventFilter(arguments.filter, *catalogs[at], {}, catalogs), range, job)
                       : countEventNames(trace, events, job);
        total += totalOf(counts);
        if (arguments.json)
            json.push_back(asJson(trace, events, counts));
        else
            text += (at == 0 ? "" : "\n") + asText(trace, range, counts, isFiltered);
    }
    if (total == 0)
        warnIfOnlyWords(arguments.filter);
    print(!arguments.json ? text
                          : jsonText(machines.size() == 1 ? json.front() : joinedJson(machines, json)));
    return ExitStatus::Done;
}

} // namespace wakeline
