#pragma once

#include "tests/parsers/elf_writer.h"
#include "tests/support/trace_writer.h"

namespace wakeline::testing {

/// The kind of perf.data to write.
struct PerfFlavour {
    bool isPipe = false;
    bool isBigEndian = false;
    /// The type of compressed record, 81 or 83, or 0 for none.
    unsigned compressedType = 0;
    /// Samples also have counter values and call chains, and their id lies in the middle.
    bool isRich = false;
    /// Without it, only an ID_INDEX can tell a record's CPU.
    bool hasCpu = true;
    bool hasIdIndex = false;
    /// The header says that more records are in files beside this one.
    bool isDirectory = false;
    bool isOverwriting = false;
    /// For simpleperf's layout, the type of the record that holds the formats: 32777, or 66 in old versions.
    unsigned simpleperfType = 0;
    /// That record comes in pieces.
    bool isSplit = false;
};

/// Writes perf.data files. As in perf, each CPU's records wait in a buffer until a round ends. It shares no
/// code with the reader.
class PerfWriter {
public:
    static constexpr std::uint32_t cpuCount = 8;
    enum class Half : std::uint16_t { In = 0, Out = 0x2000, Preempt = 0x6000 };

    explicit PerfWriter(PerfFlavour flavour = {}) : flavour_(flavour) {}

    /// A thread is its own process unless this says otherwise.
    void setProcess(Tid tid, Tid pid) { processes_[tid] = pid; }
    /// As in a pid namespace: what perf's own fields call these threads.
    void setOwnTids(std::map<Tid, Tid> tids) { ownTids_ = std::move(tids); }

    // Tracepoint samples, which call a thread `t` and its tid.
    void switchTo(At at, Tid next, unsigned previousState = Usual);
    void waking(At at, Tid woken, unsigned flags = InThread);
    void processFork(At at, Tid child);
    void newTask(At at, Tid child, bool isThread);

    /// For later samples of a rich flavour, the innermost first. Addresses in the upper half are the
    /// kernel's.
    void setCallChain(std::vector<std::uint64_t> chain) { callChain_ = std::move(chain); }
    /// With a `buildId` of 20 bytes, or none. A path in brackets is a part of the kernel.
    void map(At at, std::uint64_t start, std::uint64_t size, std::uint64_t offset, const std::string& path,
             const std::string& buildId = {});
    void exec(At at, const std::string& name);
    /// Stores the symbols of an executable as simpleperf does, in its first or second layout.
    void saveSymbols(const std::string& path, const ElfWriter& program, bool isProtobuf);

    void clockSample(At at, std::uint64_t ip);
    void switchRecord(At at, Half half, bool isCpuWide = true);
    /// At time 0, these two describe a thread that already exists.
    void comm(At at, const std::string& name);
    void fork(At at, Tid child);
    void exit(At at);
    void lost(At at, std::uint64_t count);
    /// The total that perf adds when it ends.
    void lostTotal(std::uint64_t count);
    /// A record that `data` follows, outside its size.
    void auxTrace(std::uint32_t cpu, const std::string& data);
    void rawBytes(std::uint32_t cpu, const std::string& bytes) { buffers_[cpu] += bytes; }
    void endRound();

    /// The records alone, as a file `data.N` holds them. Ends the round.
    [[nodiscard]] std::string records();
    /// Ends the round.
    [[nodiscard]] std::string bytes();

private:
    [[nodiscard]] std::string number(std::uint64_t value, std::size_t size = 8) const;
    [[nodiscard]] std::string string(const std::string& text) const;
    [[nodiscard]] std::string record(unsigned type, unsigned misc, const std::string& body) const;
    [[nodiscard]] Tid pidOf(Tid tid) const { return processes_.contains(tid) ? processes_.at(tid) : tid; }
    [[nodiscard]] Tid own(Tid tid) const { return ownTids_.contains(tid) ? ownTids_.at(tid) : tid; }
    [[nodiscard]] std::string task(Tid tid) const { return number(own(pidOf(tid)), 4) + number(own(tid), 4); }
    void sample(At at, unsigned attribute, std::uint64_t ip, const std::string& raw);
    void tracepoint(At at, unsigned attribute, const std::string& fields, unsigned flags = InThread);
    void sideBand(At at, unsigned type, unsigned misc, const std::string& body);

    [[nodiscard]] std::string attributeBytes(unsigned attribute) const;
    [[nodiscard]] std::string ids(unsigned attribute) const;
    [[nodiscard]] std::string idIndex() const;
    [[nodiscard]] std::string tracingData() const;
    [[nodiscard]] std::string simpleperfRecords() const;
    [[nodiscard]] std::map<unsigned, std::string> features() const;
    [[nodiscard]] std::string compressed(const std::string& plain) const;
    [[nodiscard]] std::string asPipe(const std::string& data) const;
    [[nodiscard]] std::string asFile(const std::string& data) const;

    PerfFlavour flavour_;
    std::map<Tid, Tid> processes_;
    std::map<Tid, Tid> ownTids_;
    std::map<std::uint32_t, std::string> buffers_;
    std::string rounds_;
    std::vector<std::uint64_t> callChain_;
    std::map<unsigned, std::string> savedSymbols_;
};

} // namespace wakeline::testing
