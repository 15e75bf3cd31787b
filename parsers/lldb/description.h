#pragma once

#include "model/base/types.h"
#include "parsers/io/input_file.h"

#include <optional>
#include <string>
#include <vector>

namespace wakeline::lldb {

/// Between the processor's time stamp counter and perf's nanoseconds. The arithmetic is meant to wrap: `zero`
/// is usually a negative number in disguise. Both ways round down.
struct TscConversion {
    std::uint64_t multiplier = 1;
    unsigned shift = 0;
    std::uint64_t zero = 0;

    [[nodiscard]] std::uint64_t toNanoseconds(std::uint64_t tsc) const {
        return zero + static_cast<std::uint64_t>(__uint128_t{tsc} * multiplier >> shift);
    }
    [[nodiscard]] std::uint64_t toTsc(std::uint64_t nanoseconds) const {
        return static_cast<std::uint64_t>((__uint128_t{nanoseconds - zero} << shift) / multiplier);
    }
};

/// A file that the description names.
struct NamedFile {
    /// As written: absolute, or relative to the description.
    std::string path;
    /// Such as `traceBundle.cpus[0].iptTrace`.
    std::string field;
};

/// The JSON file of a bundle, under its present key names or older ones.
struct Description {
    static constexpr std::uint64_t largestSize = 64 << 20;
    static constexpr std::size_t deepestNesting = 64;

    struct Thread {
        Tid tid = 0;
        /// Only when each thread was traced by itself.
        std::optional<NamedFile> trace;
    };
    struct Module {
        std::string path;
        std::uint64_t loadAddress = 0;
        /// The bundle's own copy, and the build id in hexadecimal. Either may be empty.
        std::string copy = {};
        std::string buildId = {};
    };
    struct Processor {
        std::string vendor;
        std::uint64_t family = 0;
        std::uint64_t model = 0;
        std::uint64_t stepping = 0;
    };
    struct Process {
        Tid pid = 0;
        std::vector<Thread> threads;
        std::vector<Module> modules;
    };
    struct Cpu {
        std::uint32_t id = 0;
        NamedFile trace;
        NamedFile switches;
    };

    Processor processor;
    std::vector<Process> processes;
    /// By rising id. Empty when each thread was traced by itself.
    std::vector<Cpu> cpus;
    /// Present if there are CPUs.
    std::optional<TscConversion> conversion;
    std::optional<Module> kernel;

    /// Throws Error with the path of the field that is wrong.
    static Description read(const InputFile& file);
};

} // namespace wakeline::lldb
