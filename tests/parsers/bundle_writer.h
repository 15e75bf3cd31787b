#pragma once

#include "tests/support/trace_writer.h"

#include <nlohmann/json.hpp>

#include <optional>

namespace wakeline::testing {

/// Writes LLDB's Intel PT bundles, with one process that lists only its main thread. It shares no code with
/// the reader.
class BundleWriter {
public:
    static constexpr Tid pid = 50;
    /// A nanosecond is two ticks, and time 0 is this TSC, so that `timeZero` lies above 2^63.
    static constexpr std::uint64_t tscAtZero = 40'000'000'000'000'002;
    static constexpr std::uint64_t timeZero = 0 - tscAtZero / 2;
    enum class Half : std::uint16_t { In = 0, Out = 0x2000, Preempt = 0x6000 };

    static std::uint64_t tscAt(Timestamp time) { return tscAtZero + 2 * static_cast<std::uint64_t>(time); }
    /// A PSB, its header and a few packets.
    static std::string psbBlock(std::optional<std::uint64_t> tsc);

    /// Threads 50 to 59 belong to the process, and any other is its own.
    void switchRecord(At at, Half half);
    void run(std::uint32_t cpu, Tid tid, Timestamp start, Timestamp end);
    void lost(std::uint32_t cpu, std::uint64_t count);

    /// A CPU's files, to add to or to damage.
    std::string& switches(std::uint32_t cpu) { return cpus_[cpu].switches; }
    std::string& trace(std::uint32_t cpu) { return cpus_[cpu].trace; }

    [[nodiscard]] nlohmann::json description() const;
    /// By their names in the description, which is not among them.
    [[nodiscard]] std::map<std::string, std::string> files() const;

private:
    struct CpuFiles {
        std::string switches;
        std::string trace;
    };
    std::map<std::uint32_t, CpuFiles> cpus_;
};

} // namespace wakeline::testing
