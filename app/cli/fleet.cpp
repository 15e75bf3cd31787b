#include "app/cli/fleet.h"

#include "app/cli/terminal.h"
#include "app/files/table_file.h"
#include "model/filter/filter.h"

#include <fmt/core.h>

namespace wakeline {

ExitStatus Fleet::run(const Arguments& arguments, const Work& work) {
    Fleet fleet(arguments);
    const Machines only = fleet.hasSeveral() ? Machines() : fleet.job_.load();
    if (!fleet.wantsRows()) {
        fleet.runEach(work, only);
        if (arguments.json && fleet.joinsResults())
            print(jsonText(fleet.json_));
        return fleet.status_;
    }
    writeOutput(
        arguments.output, only.empty() ? arguments.files : fleet.job_.inputs(), [&](const ByteSink& bytes) {
            fleet.sink_ = makeTableSink(arguments.output, bytes, only.empty() ? nullptr : only.front().get(),
                                        arguments.verbatim, fleet.job_);
            if (fleet.hasSeveral() || arguments.command != Command::Export)
                fleet.joined_.emplace(*fleet.sink_, "trace");
            fleet.runEach(work, only);
            if (!fleet.hasResult_)
                throw Error("None of the traces has such rows to write.");
            if (fleet.joined_)
                fleet.sink_->finish();
        });
    return fleet.status_;
}

ExitStatus Fleet::runByMachine(const Arguments& arguments, const MachineWork& work) {
    return run(arguments, [&](const Machines& machines, Fleet& fleet) {
        fleet.hasMachines_ = machines.size() > 1;
        for (const Shared<Trace>& trace : machinesWithTids(machines, arguments.tids)) {
            fleet.machine_ = trace->machine.name;
            fleet.attempt([&] { return work(trace, fleet); });
        }
        return ExitStatus::Done;
    });
}

void Fleet::runEach(const Work& work, Machines first) {
    for (const std::string& path : arguments_.files) {
        path_ = path;
        machine_.clear();
        attempt([&] { return work(first.empty() ? job_.load(path_) : std::exchange(first, {}), *this); });
    }
}

void Fleet::attempt(const std::function<ExitStatus()>& work) {
    try {
        const ExitStatus status = work();
        status_ = std::max(status_, status);
    } catch (const Error& error) {
        if (isDelivering_ || (!joinsResults() && !hasResult_))
            throw;
        noteFailure(error.what());
    } catch (const FilterError& error) {
        if (!hasResult_) // else it suits some traces, and this one lacks a field
            throw;
        noteFailure(fmt::format("{}: --filter: {}", path_, error.what()));
    }
}

void Fleet::noteFailure(const std::string& message) {
    printError(contains(message, machine_.empty() ? path_ : machine_) ? message : path_ + ": " + message);
    json_["failures"].push_back({{"trace", path_}, {"error", message}, {"machine", textOrNull(machine_)}});
    status_ = std::max(status_, ExitStatus::CannotReadOrWrite);
}

void Fleet::deliver(const std::function<void()>& write) {
    isDelivering_ = true;
    write();
    isDelivering_ = false;
    hasResult_ = true;
}

void Fleet::addRows(std::span<const ColumnInfo> columns, const std::function<void(RowSink&)>& write) {
    if (!joined_)
        return deliver([&] { write(*sink_); });
    if (const ColumnInfo* extra = joined_->findExtraColumn(columns))
        throw Error(fmt::format(
            "Its rows are left out, since they have the column {} and those of the first trace do "
            "not. Name this trace first, or export it by itself.",
            extra->name));
    joined_->setLabel(path_);
    MachineSink withMachine(*joined_, machine_);
    deliver([&] { write(withMachine); });
}

void Fleet::addText(const std::string& text) {
    deliver([&] {
        const std::string title = !hasMachines_ ? path_ : hasSeveral() ? path_ + ", " + machine_ : machine_;
        print(joinsResults() ? fmt::format("{}{}:\n{}", hasResult_ ? "\n" : "", printable(title), text)
                             : text);
    });
}

void Fleet::addJson(Json json, std::initializer_list<const char*> listKeys) {
    if (!joinsResults())
        return addText(jsonText(json));
    const Json source{{"trace", path_}, {"machine", textOrNull(machine_)}};
    for (const char* key : listKeys) {
        if (!json_.contains(key))
            json_[key] = Json::array();
        for (Json& entry : json[key]) {
            entry.update(source);
            json_[key].push_back(std::move(entry));
        }
        json.erase(key);
    }
    json.update(source);
    json_["traces"].push_back(std::move(json));
    hasResult_ = true;
}

} // namespace wakeline
