#pragma once

#include "model/source/trace_source.h"
#include "parsers/perf/record_parser.h"

#include <map>
#include <tuple>

namespace wakeline::perf {

/// Follows the names of threads through COMM and FORK records. A fork does not give the child's name, nor a
/// COMM the old one, so both need the records before them, which other chunks hold.
class TaskHistory {
public:
    struct Change {
        /// The name that a child inherits, or that a COMM replaces. Empty if unknown.
        std::string earlierName;
        /// The kernel reports a fork once for each attribute that asks for forks.
        bool isRepeat = false;
    };

    /// Takes a COMM or a FORK, in any order.
    void add(const Record& record, const TaskRecord& task);
    /// Ends the adding, and gives `info` the last name of each thread.
    void finish(SourceInfo& info);

    /// Null for a record that was not added.
    [[nodiscard]] const Change* find(const Record& record, Tid tid) const;

private:
    struct Key {
        Timestamp time = 0;
        bool isComm = false;
        Tid tid = 0;

        bool operator<(const Key& other) const {
            return std::tie(time, isComm, tid) < std::tie(other.time, other.isComm, other.tid);
        }
    };
    struct Entry {
        Tid parent = 0;
        std::string name;
        Change change;
    };

    std::map<Key, Entry> entries_;
};

} // namespace wakeline::perf
