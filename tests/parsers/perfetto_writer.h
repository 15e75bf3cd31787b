#pragma once

#include "tests/support/trace_writer.h"

namespace wakeline::testing {

/// A protobuf message. Each call appends a field. It shares no code with the reader.
class Proto {
public:
    Proto& number(unsigned field, std::int64_t value);
    Proto& real(unsigned field, double value);
    Proto& text(unsigned field, const std::string& value);
    Proto& message(unsigned field, const Proto& value) { return text(field, value.bytes_); }
    Proto& packed(unsigned field, const std::vector<std::int64_t>& values);

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    void varint(std::uint64_t value);

    std::string bytes_;
};

/// A TracePacket as it stands in a file.
std::string framed(const Proto& packet);
/// A packet that holds other framed packets.
std::string compressedPacket(const std::string& packets, bool isZstd);

/// A file of whole packets, with that machine's id on each.
std::string relayed(const std::string& file, std::uint32_t machine);
/// By Perfetto's numbers for the clocks.
Proto clockSnapshot(const std::map<int, Timestamp>& readings);
/// A RemoteClockSync of a machine whose boot clock is that far ahead. Each message takes 10 ns on its way.
Proto clockExchange(Duration ahead);

/// Writes Perfetto traces, with the same calls as TraceWriter.
class PerfettoWriter {
public:
    enum class Sched : std::uint8_t { Plain, Compact };
    static constexpr unsigned ftraceSequence = 2;

    /// An empty `kernel` leaves out the system information.
    explicit PerfettoWriter(Sched sched, std::size_t eventsPerBundle = 500,
                            const std::string& kernel = "6.1.0");

    /// Later events carry this name for the thread. It starts as `t` and the tid.
    void setName(Tid tid, const std::string& name) { names_[tid] = name; }

    /// Where later wakings say that the thread last ran. A switch sets it too.
    void setLastCpu(Tid tid, std::uint32_t cpu) { lastCpus_[tid] = cpu; }

    void switchTo(At at, Tid next, unsigned previousState = Usual);
    void waking(At at, Tid woken, unsigned flags = InThread);
    void marker(At at, const std::string& text);
    void newTask(At at, Tid child, bool isThread);
    void rename(At at, const std::string& name);
    /// `type` is the payload's field number in FtraceEvent.
    void event(At at, unsigned type, const Proto& payload);
    /// Starts a bundle that says events were lost before it.
    void lose(std::uint32_t cpu);

    /// Ends the CPU's bundle, if it has one. `extra` is appended to it.
    void flush(std::uint32_t cpu, const Proto& extra = {});
    /// Ends all bundles, and appends a packet.
    void packet(const Proto& packet);
    /// Ends all bundles.
    [[nodiscard]] std::string bytes();

private:
    struct Bundle {
        Proto fields;
        std::size_t events = 0;
        std::vector<std::string> comms;
        /// By field number in CompactSched. Times are not yet deltas.
        std::map<unsigned, std::vector<std::int64_t>> columns;
    };

    [[nodiscard]] std::string comm(Tid tid) const;
    void compactEvent(At at, unsigned commField, Tid named, const std::map<unsigned, std::int64_t>& values);
    void countEvent(std::uint32_t cpu);

    Sched sched_;
    std::size_t eventsPerBundle_;
    std::map<Tid, std::string> names_;
    std::map<Tid, std::uint32_t> lastCpus_;
    std::map<std::uint32_t, Bundle> bundles_;
    std::string file_;
};

} // namespace wakeline::testing
