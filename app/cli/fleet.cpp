#include "app/cli/fleet.h"

#include "app/cli/terminal.h"
#include "app/files/table_file.h"
#include "model/filter/filter.h"

#include <fmt/core.h>

namespace wakeline {

ExitStatus Fleet::run(const Arguments& arguments, const Work& work) {
    Fleet fleet(arguments);
    const Shared<Trace> only = fleet.hasSeveral() ? nullptr : fleet.job_.load();
    if (!fleet.wantsRows()) {
        fleet.runEach(work, only);
        if (arguments.json && fleet.hasSeveral())
            print(jsonText(fleet.json_));
        return fleet.status_;
    }
    writeOutput(arguments.output, only ? inputsOf(*only) : arguments.files, [&](const ByteSink& bytes) {
        fleet.sink_ = makeTableSink(arguments.output, bytes, only.get(), arguments.verbatim, fleet.job_);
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

void Fleet::runEach(const Work& work, Shared<Trace> first) {
    for (const std::string& path : arguments_.files) {
        path_ = path;
        runOne(work, std::exchange(first, nullptr));
    }
}

void Fleet::runOne(const Work& work, Shared<Trace> trace) {
    try {
        trace = trace ? trace : job_.load(path_);
        status_ = std::max(status_, work(trace, *this));
    } catch (const Error& error) {
        if (isDelivering_ || (!hasSeveral() && !hasResult_))
            throw;
        noteFailure(error.what());
    } catch (const FilterError& error) {
        if (!hasResult_) // else it suits some traces, and this one lacks a field
            throw;
        noteFailure(fmt::format("{}: --filter: {}", path_, error.what()));
    }
}

void Fleet::noteFailure(const std::string& message) {
    printError(contains(message, path_) ? message : path_ + ": " + message);
    json_["failures"].push_back({{"trace", path_}, {"error", message}});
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
    deliver([&] { write(*joined_); });
}

void Fleet::addText(const std::string& text) {
    deliver([&] {
        print(hasSeveral() ? fmt::format("{}{}:\n{}", hasResult_ ? "\n" : "", printable(path_), text) : text);
    });
}

void Fleet::addJson(Json json, std::initializer_list<const char*> listKeys) {
    if (!hasSeveral())
        return addText(jsonText(json));
    for (const char* key : listKeys) {
        if (!json_.contains(key))
            json_[key] = Json::array();
        for (Json& entry : json[key]) {
            entry["trace"] = path_;
            json_[key].push_back(std::move(entry));
        }
        json.erase(key);
    }
    json["trace"] = path_;
    json_["traces"].push_back(std::move(json));
    hasResult_ = true;
}

} // namespace wakeline
