#include "parsers/text/process_dump.h"

#include "parsers/text/scan.h"

namespace wakeline::text {

void ProcessDump::readLine(std::string_view line) {
    line = trimmed(line);
    if (line.starts_with("USER "))
        return readHeader(line);
    const Row row = rowOf(line);
    if (!row.pid || *row.pid <= 0)
        return;
    if (row.tid)
        return addThread(*row.tid, *row.pid, row.comm);
    if (isOldThread(row))
        return addThread(*row.pid, lastProcess_, row.name);
    addProcess(*row.pid, row.name);
    lastProcess_ = *row.pid;
    sizeOfLastProcess_ = row.size;
}

void ProcessDump::readHeader(std::string_view line) {
    constexpr std::size_t mostColumns = 32;
    columns_.clear();
    for (Scan scan(line); !scan.isAtEnd() && columns_.size() < mostColumns; scan.skipSpaces()) {
        const std::string_view title = scan.takeWord();
        // The old layout gives the state before the name no title.
        if (title == "NAME" && !columns_.empty() && columns_.back() == "PC") {
            columns_.emplace_back("S");
            ++oldTables_;
        }
        columns_.emplace_back(title);
    }
}

ProcessDump::Row ProcessDump::rowOf(std::string_view line) const {
    Row row;
    Scan scan(line);
    for (const std::string& column : columns_) {
        const std::string_view cell = &column == &columns_.back() ? scan.rest() : scan.takeWord();
        scan.skipSpaces();
        if (column == "PID")
            row.pid = parseNumber<Tid>(cell);
        else if (column == "PPID")
            row.parent = parseNumber<Tid>(cell);
        else if (column == "TID")
            row.tid = parseNumber<Tid>(cell);
        else if (column == "VSIZE")
            row.size = cell;
        else if (column == "NAME")
            row.name = cell;
        else if (column == "CMD" || column == "COMM")
            row.comm = cell;
    }
    return row;
}

/// The old `ps -t` lists each process again, and then its threads as if they were its children. The size
/// tells them from a child that was born after the first table.
bool ProcessDump::isOldThread(const Row& row) const {
    return oldTables_ > 1 && row.parent == lastProcess_ && row.size == sizeOfLastProcess_ &&
           row.size != "0" && !info_.processNames.contains(row.pid.value_or(0));
}

void ProcessDump::addThread(Tid tid, Tid pid, std::string_view name) {
    info_.savedProcesses[tid] = pid;
    if (!name.empty())
        info_.savedNames[tid] = name;
}

void ProcessDump::addProcess(Tid pid, std::string_view name) {
    info_.savedProcesses[pid] = pid;
    if (name.starts_with('[') && name.ends_with(']')) // a kernel thread
        name = name.substr(1, name.size() - 2);
    if (!name.empty()) {
        info_.processNames[pid] = name;
        info_.savedNames.try_emplace(pid, name);
    }
}

} // namespace wakeline::text
