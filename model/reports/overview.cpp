#include "model/reports/overview.h"

#include "model/analysis/totals.h"
#include "model/base/text.h"

namespace wakeline {

std::vector<std::pair<std::string, std::string>> overviewOf(const Trace& trace, TimeRange window) {
    const SourceInfo& info = trace.info();
    std::vector<std::pair<std::string, std::string>> facts{{"File", trace.path}, {"Format", info.format}};
    facts.insert(facts.end(), info.properties.begin(), info.properties.end());
    for (const Figure& figure : info.figures)
        facts.emplace_back(figure.label, groupedNumber(figure.value));
    facts.emplace_back("Clock", (info.clock.name.empty() ? "not recorded" : info.clock.name) +
                                    (info.clock.countsNanoseconds ? "" : " (counts ticks, not time)"));
    std::string instances;
    for (std::size_t buffer = 1; buffer < info.buffers.size(); ++buffer)
        instances.append(buffer == 1 ? "" : ", ").append(info.buffers[buffer]);
    if (!instances.empty())
        facts.emplace_back("Instances", instances);

    const EventRange events = trace.events.within(window);
    facts.emplace_back("CPUs", groupedNumber(trace.cpus.size()));
    facts.emplace_back("Threads", groupedNumber(countThreads(trace, events)));
    facts.emplace_back("Events", groupedNumber(events.size()));
    if (events.size() != 0) {
        const TimeRange times{trace.events.time(events.first), trace.events.time(events.last - 1)};
        facts.emplace_back("Start", info.clock.timeWithUnit(times.start));
        facts.emplace_back("End", info.clock.timeWithUnit(times.end));
        facts.emplace_back("Duration", info.clock.exactDuration(times.length()));
    }
    return facts;
}

} // namespace wakeline
