#pragma once

#include "model/source/trace_source.h"

namespace wakeline::text {

/// Reads the tables that systrace takes from Android's `ps`: one of processes, then one of threads.
class ProcessDump {
public:
    explicit ProcessDump(SourceInfo& info) : info_(info) {}
    void readLine(std::string_view line);

private:
    struct Row {
        std::optional<Tid> pid;
        std::optional<Tid> parent;
        std::optional<Tid> tid;
        std::string_view size;
        std::string_view name;
        std::string_view comm;
    };

    void readHeader(std::string_view line);
    [[nodiscard]] Row rowOf(std::string_view line) const;
    [[nodiscard]] bool isOldThread(const Row& row) const;
    void addThread(Tid tid, Tid pid, std::string_view name);
    void addProcess(Tid pid, std::string_view name);

    SourceInfo& info_;
    /// The current table's header.
    std::vector<std::string> columns_;
    /// Tables so far in the layout of Android 7 and older.
    std::uint64_t oldTables_ = 0;
    Tid lastProcess_ = unknownTid;
    std::string sizeOfLastProcess_;
};

} // namespace wakeline::text
