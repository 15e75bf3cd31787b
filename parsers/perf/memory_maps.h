#pragma once

#include "model/source/recorded_stack.h"
#include "parsers/perf/record_parser.h"

#include <map>
#include <mutex>

#include <memory>

namespace wakeline::perf {

/// Says which file lay at an address of a process at some time, from the records of maps, forks and execs.
/// They are put in order when first asked, so a load only collects them.
class MemoryMaps {
public:
    /// What one process has mapped, from its birth or an exec on.
    struct Space;

    MemoryMaps();
    MemoryMaps(MemoryMaps&&) noexcept;
    ~MemoryMaps();

    /// Loading: these take records in any order.
    void addMap(const Record& record, ByteOrder order);
    void addTask(const Record& record, const TaskRecord& task);
    /// Takes records of build ids, back to back.
    void addBuildIds(std::string_view records, ByteOrder order);
    /// Takes the symbols that simpleperf stores, in its first or second layout.
    void addSavedSymbols(std::string feature, bool isProtobuf, ByteOrder order);

    /// These are safe on any thread. Null for a process that maps nothing.
    [[nodiscard]] const Space* spaceOf(Tid pid, Timestamp time) const;
    /// Turns the frame's address in memory into one in its module.
    void place(StackFrame& frame, const Space* space, Timestamp time) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace wakeline::perf
