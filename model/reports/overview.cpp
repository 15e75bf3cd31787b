#include "model/reports/overview.h"

#include "model/analysis/totals.h"
#include "model/base/text.h"

namespace wakeline {

std::vector<std::pair<std::string, std::string>> overviewOf(const Trace& trace, TimeRange range) {
    const SourceInfo& info = trace.info();
    std::vector<std::pair<std::string, std::string>> lines{{"File", trace.path}, {"Format", info.format}};
    if (!trace.machine.name.empty())
        lines.insert(lines.begin(), {{"Machine", trace.machine.name}, {"Times", sayAlignment(trace)}});
    if (trace.machine.host != nullptr)
        lines.emplace_back("Guest of", trace.machine.host->machine.name);
    lines.insert(lines.end(), info.properties.begin(), info.properties.end());
    for (const Figure& figure : info.figures)
        lines.emplace_back(figure.label, groupedNumber(figure.value));
    lines.emplace_back("Clock", (info.clock.name.empty() ? "not recorded" : info.clock.name) +
                                    (info.clock.countsNanoseconds ? "" : " (counts ticks, not time)"));
    std::string instances;
    for (std::size_t buffer = 1; buffer < info.buffers.size(); ++buffer)
        instances.append(buffer == 1 ? "" : ", ").append(info.buffers[buffer]);
    if (!instances.empty())
        lines.emplace_back("Instances", instances);

    const EventRange events = trace.events.within(range);
    lines.emplace_back("CPUs", groupedNumber(trace.cpus.size()));
    lines.emplace_back("Threads", groupedNumber(countThreads(trace, events)));
    lines.emplace_back("Events", groupedNumber(events.size()));
    if (events.size() != 0) {
        const TimeRange times{trace.events.time(events.first), trace.events.time(events.last - 1)};
        lines.emplace_back("Start", info.clock.timeWithUnit(times.start));
        lines.emplace_back("End", info.clock.timeWithUnit(times.end));
        lines.emplace_back("Duration", info.clock.exactDuration(times.length()));
    }
    return lines;
}

} // namespace wakeline
