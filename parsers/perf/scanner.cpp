#include "parsers/perf/scanner.h"

#include "model/base/text.h"
#include "parsers/common/refusals.h"
#include "parsers/io/disk_file.h"
#include "parsers/perf/piece_collector.h"
#include "parsers/perf/problems.h"
#include "parsers/perf/record_walker.h"
#include "parsers/perf/unpacker.h"

#include <fmt/core.h>

#include <filesystem>

namespace wakeline::perf {
namespace {

constexpr ProblemWording lostSamples{
    "lost_samples", "The kernel counted more lost samples than the gaps account for. The file does not say "
                    "when. Record with a larger buffer (-m)."};
constexpr ProblemWording throttled{"throttled",
                                   "The kernel stopped sampling for a while because samples came too fast."};
constexpr ProblemWording noTimeStamps{"no_time_stamps",
                                      "Events have no time stamp, and are listed at time 0. Record with -T."};
constexpr ProblemWording missingDataFiles{"missing_file",
                                          "The recording is a folder, and files of it could not be read."};
constexpr ProblemWording unshownRecords{"unshown_records", "Some kinds of record are not shown.", false};

/// Empty for perf's own bookkeeping.
std::string_view unshownKind(RecordType type) {
    if (type == RecordType::Aux || type == RecordType::AuxTrace)
        return "hardware trace data";
    return type < RecordType::Attr ? "others" : "";
}

class Scanner {
public:
    Scanner(std::uint64_t mostBytes, Header& header, SourceInfo& info, Job& job)
        : mostBytes_(mostBytes), header_(header), order_(header.order), info_(info), job_(job),
          parser_(header.attributes, order_), collector_(contents_, info) {}

    Contents run(std::unique_ptr<InputFile> file) {
        if (header_.isDirectory && file->isMember())
            throw Error(refusals::folderInArchive);
        const std::filesystem::path folder = std::filesystem::path(file->path()).parent_path();
        scanFile(std::move(file), header_.dataStart, header_.dataEnd);
        if (header_.isDirectory)
            scanFolder(folder);
        if (header_.isUnfinished) {
            info_.diagnostics.add(
                Problem::TruncatedFile, 1,
                "perf was killed, or is still recording, and has not written event names and formats.");
            collector_.loseUnknown();
        }
        if (header_.tracing.kallsyms.empty())
            header_.tracing.kallsyms = std::move(kernelSymbols_);
        collector_.finish();
        contents_.sampleCounts.resize(header_.attributes.all.size());
        reportCounts();
        return std::move(contents_);
    }

private:
    /// Holds values of idsOf(), which keep the maps out of the loop over records.
    struct NotedThread {
        /// `info_` has its process.
        std::uint64_t known = 0;
        /// Its tid on the host has come up too.
        std::uint64_t settled = 0;
    };

    static std::uint64_t idsOf(const Record& record) {
        return std::uint64_t{static_cast<std::uint32_t>(record.tid)} << 32 |
               static_cast<std::uint32_t>(record.pid);
    }

    void scanFolder(const std::filesystem::path& folder) {
        std::error_code ignored;
        for (int number = 0;; ++number) {
            const std::filesystem::path path = folder / fmt::format("data.{}", number);
            if (number != 0 && !std::filesystem::exists(path, ignored))
                return;
            std::unique_ptr<InputFile> file;
            try {
                file = std::make_unique<DiskFile>(path.string());
            } catch (const Error& error) {
                info_.diagnostics.add(missingDataFiles, 1, fmt::format("data.{}: {}.", number, error.what()));
                continue;
            }
            info_.otherFiles.push_back(file->path());
            const std::uint64_t size = file->size();
            scanFile(std::move(file), 0, size);
        }
    }

    void scanFile(std::unique_ptr<InputFile> owned, std::uint64_t start, std::uint64_t end) {
        const InputFile& file = *contents_.files.emplace_back(std::move(owned));
        Unpacker unpacker(file, order_, job_);
        bool isCut = walk(file, start, end - start > mostBytes_ ? start + mostBytes_ : end, &unpacker);
        std::unique_ptr<InputFile> unpacked = unpacker.finish();
        if (const std::uint64_t size = unpacked->size(); size != 0) {
            contents_.isCompressed = true;
            isCut |= walk(*contents_.files.emplace_back(std::move(unpacked)), 0, size, nullptr);
        }
        if (unpacker.isDamaged())
            info_.diagnostics.add(Problem::DamagedStream);
        else if (isCut && !header_.isUnfinished)
            info_.diagnostics.add(Problem::TruncatedFile);
        if (isCut || unpacker.isDamaged())
            collector_.loseUnknown();
    }

    /// Returns whether the records are cut short. `unpacker` is null for those that were unpacked.
    bool walk(const InputFile& file, std::uint64_t start, std::uint64_t end, Unpacker* unpacker) {
        const ProgressStage stage(job_, 0.5); // how many more files follow is not known
        RecordWalker walker(file, start, end, order_, job_);
        collector_.restart(file);
        for (std::uint64_t count = 1;; ++count) {
            const RecordWalker::Step step = walker.next();
            if (step == RecordWalker::Step::Record) [[likely]] {
                if (RecordParser::reads(walker.header().type))
                    takeKernelRecord(walker);
                else
                    takeOtherRecord(file, walker, unpacker);
            } else if (step == RecordWalker::Step::Damage) {
                noteDamage();
            } else {
                if (unpacker != nullptr && step == RecordWalker::Step::Cut)
                    unpacker->add(walker.remainder());
                return step == RecordWalker::Step::Cut;
            }
            if (count % 1024 == 0)
                job_.setProgress(walker.offset(), file.size());
        }
    }

    void noteDamage() {
        info_.diagnostics.add(damagedRecord);
        collector_.loseUnknown();
    }

    void takeKernelRecord(const RecordWalker& walker) {
        Record record;
        if (!parser_.parse(walker.header(), walker.bytes(), record)) [[unlikely]]
            return noteDamage();
        const RecordType type = record.header.type;
        if (type == RecordType::Lost || type == RecordType::LostSamples)
            return takeLoss(record);
        if (record.isTaskRecord()) {
            const TaskRecord task = TaskRecord::of(record, order_);
            noteProcess(task.pid, task.tid);
            header_.maps.addTask(record, task);
            if (type != RecordType::Exit)
                contents_.tasks.add(record, task);
            if (!record.isEvent())
                return;
        }
        if (!hasEvents_) [[unlikely]] {
            hasEvents_ = true;
            contents_.sampleCounts.resize(header_.attributes.all.size());
        }
        if (record.rawTime == 0 || record.rawTime > timeLimit) [[unlikely]] {
            if (!record.isEvent())
                return info_.diagnostics.add(offCpuTotals);
            record.rawTime == 0 ? info_.diagnostics.add(noTimeStamps)
                                : info_.diagnostics.add(Problem::TimeOutOfRange);
        }
        if (type == RecordType::Sample)
            ++contents_.sampleCounts[record.attribute];
        else if (type == RecordType::Switch)
            contents_.hasTaskSwitches = true;
        else if (type == RecordType::SwitchCpuWide)
            contents_.hasCpuWideSwitches = true;
        NotedThread& noted = notedThreads_[static_cast<std::uint32_t>(record.tid) % notedThreads_.size()];
        if (noted.settled != idsOf(record)) [[unlikely]]
            noteThread(record, noted);
        collector_.add(record, walker.offset());
    }

    void noteProcess(Tid pid, Tid tid) {
        if (pid > 0 && tid > 0)
            info_.savedProcesses[tid] = pid;
    }

    void noteThread(const Record& record, NotedThread& noted) {
        if (std::exchange(noted.known, idsOf(record)) != idsOf(record)) {
            noted.settled = 0;
            noteProcess(record.pid, record.tid);
        }
        constexpr std::size_t commonPidOffset = 4;
        if (record.header.type == RecordType::Sample && record.body.size() >= commonPidOffset + sizeof(Tid) &&
            header_.attributes.all[record.attribute].isTracepoint()) {
            noted.settled = noted.known;
            contents_.hostTids.learn(record.tid, loadTid(record.body.data() + commonPidOffset, order_));
        }
    }

    void takeLoss(const Record& record) {
        const bool isOverflow = record.header.type == RecordType::Lost;
        const std::uint64_t count = std::min<std::uint64_t>(
            order_.load<std::uint64_t>(record.body.data() + (isOverflow ? 8 : 0)), unknownLoss);
        if (isOverflow || record.rawTime != 0) {
            collector_.lose(record.cpu, count);
            placedLosses_ += count;
        } else if (!record.header.countsFilteredSamples()) {
            totalLosses_ += count; // perf's closing total for one event, which repeats the LOST records
        }
    }

    [[gnu::noinline]] void takeOtherRecord(const InputFile& file, RecordWalker& walker, Unpacker* unpacker) {
        const RecordType type = walker.header().type;
        const std::string_view body = walker.bytes().substr(RecordHeader::ownSize);
        const std::size_t numberSize = type == RecordType::TracingData ? 4 : 8;
        const std::uint64_t number = body.size() >= numberSize ? order_.load(body.data(), numberSize) : 0;
        switch (type) {
        case RecordType::Throttle: return info_.diagnostics.add(throttled);
        case RecordType::Unthrottle: return;
        case RecordType::Mmap:
        case RecordType::Mmap2:
            if (Record record; parser_.parse(walker.header(), walker.bytes(), record))
                header_.maps.addMap(record, order_);
            return;
        case RecordType::BuildId: return header_.maps.addBuildIds(walker.bytes(), order_);
        case RecordType::Attr: return takeAttribute(body);
        case RecordType::IdIndex:
            if (!hasEvents_) // the decoders must see what this pass saw
                header_.attributes.readIdIndex(body, order_);
            return;
        case RecordType::Feature:
            return header_.readFeature(number, std::string(body.substr(std::min(numberSize, body.size()))));
        case RecordType::Compressed:
        case RecordType::Compressed2:
            return unpacker != nullptr ? unpacker->add(walker.bytes()) : noteDamage();
        case RecordType::Split:
            if (splitRecord_.size() < Header::largestFeature)
                splitRecord_ += body;
            return;
        case RecordType::SplitEnd: return takeSimpleperfRecord(std::exchange(splitRecord_, {}));
        case RecordType::KernelSymbols:
        case RecordType::EventIds:
        case RecordType::InlineTracingData: return takeSimpleperfRecord(walker.bytes());
        case RecordType::TracingData:
            if (body.size() > sizeof(std::uint64_t)) // perf's own data follows the record
                return takeSimpleperfRecord(walker.bytes());
            header_.readFeature(
                Header::tracingDataFeature,
                file.read(walker.offset() + walker.header().size, std::min(number, Header::largestFeature)));
            [[fallthrough]];
        case RecordType::AuxTrace:
            walker.skip(number);
            collector_.restart(file);
            [[fallthrough]];
        default:
            if (const std::string_view kind = unshownKind(type); !kind.empty())
                ++unshown_[kind];
        }
    }

    /// simpleperf splits only records of its own, never samples.
    void takeSimpleperfRecord(std::string_view record) {
        constexpr std::size_t dataStart = RecordHeader::ownSize + 4;
        if (record.size() < dataStart)
            return;
        const RecordType type = RecordHeader::load(record.data(), order_).type;
        const std::string_view data =
            record.substr(dataStart, order_.load<std::uint32_t>(record.data() + RecordHeader::ownSize));
        if (type == RecordType::EventIds)
            header_.attributes.addIds(record.substr(RecordHeader::ownSize), order_);
        else if (type == RecordType::KernelSymbols)
            kernelSymbols_ = data;
        else if (type == RecordType::TracingData || type == RecordType::InlineTracingData)
            header_.readFeature(Header::tracingDataFeature, std::string(data));
    }

    void takeAttribute(std::string_view body) {
        const std::size_t size =
            body.size() >= Attribute::smallestSize ? order_.load<std::uint32_t>(body.data() + 4) : 0;
        if (size < Attribute::smallestSize || size > body.size() || hasEvents_)
            return info_.diagnostics.add(Problem::DamagedMetadata, 1,
                                         "The description of an event is damaged, or comes after events.");
        header_.attributes.add(Attribute::parse(body.substr(0, size), order_), body.substr(size), order_);
    }

    void reportCounts() {
        // The kernel marks a loss when it next has room, so those with no mark follow a CPU's last record.
        if (totalLosses_ > placedLosses_) {
            const std::uint64_t unplaced = totalLosses_ - placedLosses_;
            info_.diagnostics.add(lostSamples, unplaced);
            info_.countedLosses.push_back({CountedLoss::Kind::Dropped, {noCpu, 0}, addLosses(0, unplaced)});
        }
        std::uint64_t total = 0;
        std::string kinds;
        for (const auto& [kind, count] : unshown_) {
            total += count;
            kinds += fmt::format("{}{} ({})", kinds.empty() ? "" : ", ", kind, groupedNumber(count));
        }
        info_.diagnostics.add(unshownRecords, total, fmt::format("They are {}.", kinds));
    }

    std::uint64_t mostBytes_;
    Header& header_;
    ByteOrder order_;
    SourceInfo& info_;
    Job& job_;
    Contents contents_;
    RecordParser parser_;
    PieceCollector collector_;
    bool hasEvents_ = false;
    /// The pieces so far of a record that simpleperf found too large.
    std::string splitRecord_;
    std::string kernelSymbols_;
    std::array<NotedThread, 4096> notedThreads_{};
    std::uint64_t placedLosses_ = 0;
    std::uint64_t totalLosses_ = 0;
    std::map<std::string_view, std::uint64_t> unshown_;
};

} // namespace

Contents scanRecords(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Header& header,
                     SourceInfo& info, Job& job) {
    const ProgressStage stage(job, 0.4);
    return Scanner(mostBytes, header, info, job).run(std::move(file));
}

} // namespace wakeline::perf
