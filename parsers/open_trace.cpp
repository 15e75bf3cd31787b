#include "parsers/open_trace.h"

#include "model/cache/cached_load.h"
#include "model/load/placement.h"
#include "parsers/formats.h"
#include "parsers/function_finder.h"
#include "parsers/io/disk_file.h"
#include "parsers/io/file_head.h"
#include "parsers/io/shared_file.h"
#include "parsers/shifted_source.h"
#include "parsers/unwrap.h"

#include <filesystem>
#include <fmt/core.h>

namespace wakeline {
namespace {

/// An LLDB bundle, and what `perf record --threads` writes, may be named by their folders. So may an LTTng
/// trace, which is then refused by its name.
std::string fileToRead(const std::string& path) {
    for (const char* name : {"trace.json", "data", "metadata", "kernel/metadata"}) {
        std::error_code ignored;
        if (const auto file = std::filesystem::path(path) / name;
            !path.empty() && path != "-" && std::filesystem::is_regular_file(file, ignored))
            return file.string();
    }
    return path;
}

constexpr ProblemWording emptyMachines{"other_machines",
                                       "Machines of which the file has no events were left out.", false};

/// Opens every machine before it loads any, since their clocks decide how far each one's times move.
class MachineLoader {
public:
    MachineLoader(std::span<const TraceFile> files, const OpenOptions& options, Job& job)
        : files_(files), options_(options), job_(job) {}

    /// Opens the next file.
    void open() {
        const TraceFile& file = files_[opened_.size()];
        const std::string path = fileToRead(file.path);
        std::optional<CachedLoad> cached;
        if (options_.part.isWhole() && !options_.cache.folder.empty())
            cached.emplace(options_.cache, path, file.member);
        open(openInput(path, job_, cached ? cached->makeScratch() : nullptr));
        opened_.back().cached = std::move(cached);
    }

    void open(std::unique_ptr<InputFile> input) {
        const std::size_t file = opened_.size();
        Diagnostics& diagnostics = opened_.emplace_back(Opened{input->path()}).diagnostics;
        const std::shared_ptr<const InputFile> unwrapped =
            unwrapArchives(std::move(input), files_[file].member, diagnostics, job_);
        const auto openMachine = [&](const std::string& name) {
            return openSource(std::make_unique<SharedFile>(unwrapped), job_,
                              {.symbolFolder = options_.symbolFolder, .machine = name});
        };
        const std::shared_ptr<const TraceSource> first = openMachine({});
        const std::vector<std::string>& names = first->info().links.machinesInFile;
        const std::size_t before = arrivals_.size();
        for (std::size_t at = 0; names.size() > 1 && at < names.size(); ++at) {
            if (auto source = at == 0 ? first : openMachine(names[at]); !source->types().empty())
                arrivals_.push_back({file, names[at], std::move(source)});
        }
        if (arrivals_.size() == before)
            arrivals_.push_back({file, {}, first});
        if (names.size() > 1)
            diagnostics.add(emptyMachines, names.size() - (arrivals_.size() - before));
        if (arrivals_.size() > mostMachines)
            throw Error(fmt::format("with it, there would be more than {} machines", mostMachines));
    }

    /// `guard(file, work)` runs the work on that file.
    template <typename Guard>
    Machines load(const Guard& guard) {
        std::vector<std::shared_ptr<Trace>> traces;
        for (const Machine& machine : placeMachines(files_, arrivals_)) {
            const ProgressStage stage(job_, 1 / static_cast<double>(arrivals_.size() - traces.size()));
            guard(machine.file, [&] {
                traces.push_back(
                    load(arrivals_[traces.size()], machine, traces.empty() ? nullptr : traces[0].get()));
            });
        }
        for (std::size_t at = 1; at < traces.size() && traces[at]->machine.file == 0; ++at) {
            const TimeRange before = traces[0]->machine.timesOfFile.value_or(traces[0]->times);
            traces[0]->machine.timesOfFile = {std::min(before.start, traces[at]->times.start),
                                              std::max(before.end, traces[at]->times.end)};
        }
        linkGuests(traces);
        return {traces.begin(), traces.end()};
    }

private:
    struct Opened {
        std::string path;
        /// What is wrong with its wrapping.
        Diagnostics diagnostics = {};
        std::optional<CachedLoad> cached = {};
    };

    std::shared_ptr<Trace> load(const Arrival& arrival, const Machine& machine, const Trace* first) {
        const Opened& file = opened_[arrival.file];
        const std::shared_ptr<const TraceSource> source = shiftedSource(arrival.source, machine.offset);
        PartRequest part = options_.part;
        if (first != nullptr && !part.isWhole())
            part = PartRequest::of(part.resolve(first->clock(), first->times.start));
        std::shared_ptr<Trace> trace =
            file.cached ? file.cached->run(source, fmt::format(" {} {}", machine.offset, arrival.nameInFile),
                                           file.diagnostics, job_)
                        : buildTrace(file.path, source, file.diagnostics, part, job_);
        trace->symbols = std::make_shared<Symbols>(makeFunctionFinder(options_.symbolFolder, trace->path));
        trace->machine = machine;
        if (first != nullptr)
            trace->machine.timelineStart = first->times.start;
        return trace;
    }

    std::span<const TraceFile> files_;
    const OpenOptions& options_;
    Job& job_;
    std::vector<Opened> opened_;
    std::vector<Arrival> arrivals_;
};

/// From about that many bytes of the trace itself.
std::shared_ptr<const Trace> readBeginning(const std::string& path, const std::string& member,
                                           std::uint64_t bytes, Job& job) {
    constexpr std::uint64_t usualPacking = 8;
    std::unique_ptr<InputFile> file = std::make_unique<DiskFile>(path);
    if (isPacked(file->read(0, headBytes))) {
        Diagnostics ofTheCut;
        file = unwrapArchives(std::make_unique<FileHead>(std::move(file), bytes / usualPacking), member,
                              ofTheCut, job);
    }
    const std::shared_ptr<const TraceSource> source = openSource(std::move(file), job, {bytes});
    return source->info().links.machinesInFile.size() > 1 ? nullptr : buildBeginning(path, source, job);
}

} // namespace

Machines readTraces(std::unique_ptr<InputFile> input, const OpenOptions& options, Job& job,
                    const std::string& member) {
    const TraceFile file{input->path(), member};
    MachineLoader loader({&file, 1}, options, job);
    loader.open(std::move(input));
    return loader.load([](std::size_t, const auto& work) { work(); });
}

Machines openTraces(std::span<const TraceFile> files, const OpenOptions& options, Job& job) {
    if (std::error_code ignored;
        !options.symbolFolder.empty() && !std::filesystem::is_directory(options.symbolFolder, ignored))
        throw Error(sentenceNamingFile("read symbols from", options.symbolFolder, "it is not a folder"));
    const auto namingFile = [&](std::size_t file, const auto& work) {
        try {
            work();
        } catch (const SeveralTraces& choice) {
            throw SeveralTraces(sentenceNamingFile("open", files[file].path, choice.what()), choice.members(),
                                file);
        } catch (...) {
            rethrowNamingFile("open", files[file].path);
        }
    };
    MachineLoader loader(files, options, job);
    for (std::size_t file = 0; file < files.size(); ++file)
        namingFile(file, [&] { loader.open(); });
    return loader.load(namingFile);
}

std::shared_ptr<const Trace> openBeginning(const std::string& path, Job& job, const std::string& member) {
    constexpr std::uint64_t fewestBytes = 4 << 20;
    constexpr std::uint64_t mostBytes = 256 << 20;
    const std::string file = fileToRead(path);
    if (std::error_code ignored; path == "-" || !std::filesystem::is_regular_file(file, ignored))
        return nullptr;
    // A header, or a compressor's block, may be longer than the first try.
    for (std::uint64_t bytes = fewestBytes; bytes <= mostBytes; bytes *= 4) {
        try {
            if (std::shared_ptr<const Trace> trace = readBeginning(file, member, bytes, job);
                trace == nullptr || trace->times.length() > 0)
                return trace;
        } catch (const SeveralTraces&) {
            break;
        } catch (const Error&) {
            continue;
        } catch (const std::bad_alloc&) {
            break;
        }
    }
    return nullptr;
}

} // namespace wakeline
