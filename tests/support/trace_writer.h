#pragma once

#include "model/base/types.h"

#include <map>
#include <string>
#include <vector>

namespace wakeline::testing {

/// The kind of trace.dat to write.
struct Flavour {
    int version = 7;
    std::string compression = "none";
    bool isBigEndian = false;
    std::size_t longSize = 8;
    std::size_t pageSize = 4096;
};

/// Bits of `prev_state` and of `common_flags`.
enum TaskState : std::uint16_t {
    Runnable = 0,
    Sleeping = 1,
    DiskSleep = 2,
    Zombie = 0x20,
    Preempted = 0x100,
    /// Sleeping, but for the idle task, which is always runnable.
    Usual = 0xffff
};
enum EventFlags : std::uint8_t { InThread = 0, InIrq = 0x08, InSoftirq = 0x10 };

/// Where and when an event is emitted, and by which thread.
struct At {
    Timestamp time = 0;
    std::uint32_t cpu = 0;
    Tid tid = 0;
};

constexpr unsigned stateBits(unsigned state, At at) {
    return state != Usual ? state : at.tid == 0 ? unsigned{Runnable} : unsigned{Sleeping};
}

/// Writes trace.dat files of any flavour. It shares no code with the reader.
class TraceWriter {
public:
    static constexpr std::uint64_t markerAddress = 0x81000010;

    explicit TraceWriter(Flavour flavour = {});

    /// Later events go to this instance; the empty name is the top buffer.
    void useBuffer(const std::string& name, const std::string& clock = "local");
    /// Later events carry this name for the thread. It starts as `t` and the tid.
    void setName(Tid tid, const std::string& name) { names_[tid] = name; }

    /// The emitter is the thread that is switched out.
    void switchTo(At at, Tid next, unsigned previousState = Usual);
    void waking(At at, Tid woken, unsigned flags = InThread);
    void wakeup(At at, Tid woken, unsigned flags = InThread);
    void marker(At at, const std::string& text);
    void newTask(At at, Tid child, bool isThread);
    void fork(At at, Tid child);
    void rename(At at, const std::string& name);
    void exit(At at);
    void event(At at, unsigned type, const std::string& fields, unsigned flags = InThread);

    /// Starts a page that says events were lost before it. A count of 0 is not stored.
    void lose(std::uint32_t cpu, std::uint64_t count);
    /// Appends bytes to the CPU's page as they are, starting the page at `time` if there is none.
    void rawRecord(std::uint32_t cpu, Timestamp time, const std::string& bytes);
    /// For event(). `text` is what formatFile() gives.
    void addFormat(const std::string& text) { moreFormats_.push_back(text); }
    void setSymbols(const std::string& kallsyms) { symbols_ = kallsyms; }
    void addOption(unsigned id, const std::string& payload) { options_.emplace_back(id, payload); }

    [[nodiscard]] std::string number(std::uint64_t value, std::size_t size) const;
    [[nodiscard]] std::string recordHeader(unsigned type, std::uint64_t delta) const;
    [[nodiscard]] std::string bytes() const;

private:
    struct Page {
        Timestamp start = 0;
        std::string records;
        bool followsLoss = false;
        std::uint64_t lost = 0;
    };
    struct CpuPages {
        std::vector<Page> pages;
        Timestamp now = 0;
    };
    struct Buffer {
        std::string name;
        std::string clock;
        std::map<std::uint32_t, CpuPages> cpus;
    };

    [[nodiscard]] std::string comm(Tid tid) const;
    [[nodiscard]] std::string blob(const std::string& data, std::size_t lengthSize) const;
    [[nodiscard]] std::string packed(const std::string& plain) const;
    [[nodiscard]] std::string pageBytes(const Page& page) const;
    [[nodiscard]] std::string cpuData(const CpuPages& cpu) const;
    [[nodiscard]] std::vector<std::string> metadataBlocks() const;
    [[nodiscard]] std::uint32_t cpuCount() const;
    void padToPage(std::string& file) const;
    void appendVersion6(std::string& file) const;
    void appendVersion7(std::string& file) const;

    Flavour flavour_;
    std::vector<Buffer> buffers_;
    std::size_t current_ = 0;
    std::map<Tid, std::string> names_;
    std::vector<std::string> moreFormats_;
    std::string symbols_ = "81000000 t tracing_mark_write\n81000100 T next_function\n";
    std::vector<std::pair<unsigned, std::string>> options_;
};

/// A format file with the common fields. Each of `fields` is a declaration and its size; they lie end to end.
std::string formatFile(const std::string& name, unsigned id,
                       const std::vector<std::pair<std::string, std::size_t>>& fields,
                       const std::string& printFormat);

} // namespace wakeline::testing
