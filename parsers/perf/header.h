#pragma once

#include "model/base/job.h"
#include "parsers/perf/attributes.h"
#include "parsers/perf/memory_maps.h"
#include "parsers/tracedat/layout.h"

namespace wakeline::perf {

constexpr std::string_view littleEndianMagic = "PERFILE2";
constexpr std::string_view bigEndianMagic = "2ELIFREP";
constexpr std::string_view version1Magic = "PERFFILE";

/// What a perf.data says about itself. In pipe mode this arrives as records, ahead of the events.
struct Header {
    /// The most that one feature, such as the tracepoint formats, may take.
    static constexpr std::uint64_t largestFeature = 256 << 20;
    static constexpr std::uint64_t tracingDataFeature = 1;
    static constexpr std::uint64_t simpleperfFeature = 129;

    ByteOrder order;
    bool isPipe = false;
    /// More records are in files `data.N` beside this one.
    bool isDirectory = false;
    /// perf did not live to complete the file.
    bool isUnfinished = false;
    std::uint64_t dataStart = 0;
    /// May lie beyond the file.
    std::uint64_t dataEnd = 0;

    Attributes attributes;
    MemoryMaps maps;
    /// Only its formats, symbols, strings and saved names are filled in.
    tracedat::Layout tracing;
    ftrace::Abi abi;
    std::string hostName;
    std::string kernelRelease;
    /// With its version.
    std::string recorder;
    std::string architecture;
    std::string commandLine;
    std::uint32_t cpuCount = 0;
    std::optional<Duration> toWallClock;
    Diagnostics diagnostics;

    /// Throws Error if too little can be read to find any events.
    static Header read(const InputFile& file);

    /// Damage becomes a diagnostic.
    void readFeature(std::uint64_t feature, std::string content);
};

} // namespace wakeline::perf
