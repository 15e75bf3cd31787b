#include "model/export/whole_export.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

/// A name from a trace cannot lead out of the folder, or take the file of another.
std::string fileNameFor(std::string_view name, std::set<std::string>& taken) {
    constexpr std::size_t longestName = 200;
    std::string stem(name.substr(0, longestName));
    std::ranges::replace_if(
        stem, [](char c) { return !isWordCharacter(c) && c != '-'; }, '_');
    std::string unique = stem;
    for (int count = 2; !taken.insert(caseFolded(unique)).second; ++count)
        unique = fmt::format("{}_{}", stem, count);
    return unique;
}

} // namespace

std::size_t forEachTable(const Catalogs& catalogs, TimeRange range, const MachineRows::TracksOf& tracksOf,
                         Job& job, const TableTaker& take) {
    constexpr std::size_t mostKinds = 4000;
    const std::set<std::string> names = catalogs.names();
    if (names.size() > mostKinds)
        throw Error(fmt::format("The trace has {} kinds of event, and at most {} are written to a folder.",
                                groupedNumber(names.size()), groupedNumber(mostKinds)));
    std::vector<RowChoice> choices;
    for (const Table table : allTables())
        choices.push_back({table, range});
    for (const std::string& name : names)
        choices.push_back({Table::Events, range, {}, name});
    std::set<std::string> taken;
    for (std::size_t at = 0; at < choices.size(); ++at) {
        const ProgressStage stage(job, 1 / static_cast<double>(choices.size() - at));
        const RowChoice& one = choices[at];
        take(fileNameFor(one.eventName.empty() ? nameOf(one.table) : one.eventName, taken),
             [&](RowSink& sink) { writeRows(MachineRows(catalogs, one, job, tracksOf), sink, job); });
    }
    return choices.size();
}

} // namespace wakeline
