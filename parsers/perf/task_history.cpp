#include "parsers/perf/task_history.h"

namespace wakeline::perf {

void TaskHistory::add(const Record& record, const TaskRecord& task) {
    const bool isComm = record.header.type == RecordType::Comm;
    if (isComm || record.time() != 0) // a made-up fork is no birth, and a COMM follows it
        entries_[{record.time(), isComm, task.tid}] = {task.parentTid, std::string(task.name), {}};
}

void TaskHistory::finish(SourceInfo& info) {
    // No tid comes round again so soon.
    constexpr Duration repeatsWithin = 1'000'000;
    std::unordered_map<Tid, std::string> names;
    std::unordered_map<Tid, Timestamp> births;
    for (auto& [key, entry] : entries_) {
        if (key.isComm) {
            entry.change.earlierName = std::exchange(names[key.tid], entry.name);
            continue;
        }
        const auto [birth, isFirst] = births.try_emplace(key.tid, key.time);
        entry.change.isRepeat = !isFirst && key.time - birth->second < repeatsWithin;
        birth->second = key.time;
        if (!entry.change.isRepeat) {
            entry.change.earlierName = names[entry.parent];
            names[key.tid] = entry.change.earlierName;
        }
    }
    for (auto& [tid, name] : names) {
        if (!name.empty())
            info.savedNames[tid] = std::move(name);
    }
}

const TaskHistory::Change* TaskHistory::find(const Record& record, Tid tid) const {
    const auto found = entries_.find({record.time(), record.header.type == RecordType::Comm, tid});
    return found == entries_.end() ? nullptr : &found->second.change;
}

} // namespace wakeline::perf
