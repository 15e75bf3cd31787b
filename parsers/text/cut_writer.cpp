#include "parsers/text/cut_writer.h"

#include "model/source/cut_notes.h"
#include "model/trace/labels.h"
#include "parsers/common/cut_text.h"
#include "parsers/text/line_walker.h"

namespace wakeline::text {
namespace {

class CutCopier {
public:
    CutCopier(const TextIndex& index, const Cut& cut)
        : index_(index), dialect_(index.dialect), cut_(cut), walker_(*index.file, index.dialect) {}

    void run(Job& job) {
        copyHeader(job);
        text_ += cut_.notes(job);
        const auto copy = [&](EventId event, const Cut::Loss* loss) { copyEvent(event, loss); };
        for (const Cut::Loss& loss : cut_.forEachEvent(job, copy))
            addLoss(loss, cut_.trace.events.time(cut_.events.last - 1));
        cut_.write(text_);
    }

private:
    /// Without what it says of events that were overwritten, which the cut marks where they matter.
    void copyHeader(const Job& job) {
        if (!dialect_.machine.empty()) { // the cut is a report of that machine alone
            text_ += fmt::format("cpus={}\n", index_.info.cpuCount);
            return;
        }
        for (walker_.seek(dialect_.start); walker_.next() && walker_.kind() == LineWalker::Kind::Comment;) {
            job.throwIfCancelled();
            const std::string_view line = walker_.line();
            if (contains(line, "entries-written:") || contains(line, " us, #"))
                text_ += fmt::format("# entries-in-buffer/entries-written: {0}/{0}   #P:{1}\n",
                                     cut_.events.size(), index_.info.cpuCount);
            else if (!contains(line, "write_backward = 1") && !line.starts_with(cutNotePrefix))
                text_.append(line) += '\n';
        }
    }

    void addLoss(const Cut::Loss& loss, Timestamp time) {
        const std::string& instance = index_.info.buffers[loss.origin.buffer];
        const std::string count = loss.lost == unknownLoss ? "" : fmt::format("{} ", loss.lost);
        if (dialect_.family == Dialect::Family::Perf)
            text_ += perfLineOfLoss(loss, index_.info.clock, time);
        else if (loss.origin.cpu != noCpu)
            text_ += fmt::format("{}{}CPU:{} [{}]\n", instance, instance.empty() ? "" : ": ", loss.origin.cpu,
                                 dialect_.isReport ? count + "EVENTS DROPPED" : "LOST " + count + "EVENTS");
    }

    /// For function_graph text with no column for the thread.
    void sayWhoRuns(EventId event, std::uint32_t cpu) {
        const Trace& trace = cut_.trace;
        const std::string runner =
            fmt::format("{}-{}", nameOfThread(trace, trace.emitter(event), event), trace.events.tid(event));
        if (std::string& last = runners_[cpu]; last != runner && trace.events.tid(event) != unknownTid) {
            text_ += fmt::format(" {})  {}  =>  {}\n", cpu, last.empty() ? runner : last, runner);
            last = runner;
        }
    }

    void copyEvent(EventId event, const Cut::Loss* loss) {
        const RecordAddress address = cut_.trace.events.address(event);
        const Timestamp time = cut_.trace.events.time(event);
        const std::uint64_t offset = index_.bases[address.origin] + address.locator;
        if (loss != nullptr)
            addLoss(*loss, time);
        walker_.seek(offset);
        if (!walker_.next() || walker_.kind() != LineWalker::Kind::Event)
            throwFileChanged(index_.file->path());
        // One line of function_graph gives both the entry and the exit of a leaf.
        if (dialect_.family == Dialect::Family::Graph &&
            (walker_.event().time != time ||
             std::exchange(lastOffsets_[address.origin], offset + 1) == offset + 1))
            return;
        if (!dialect_.tenures.empty())
            sayWhoRuns(event, walker_.event().cpu);
        do
            text_.append(walker_.line()) += '\n';
        while (walker_.mayContinue() && walker_.next() &&
               (walker_.kind() == LineWalker::Kind::Frame || walker_.kind() == LineWalker::Kind::MoreText));
        writeIfLong(cut_, text_);
    }

    const TextIndex& index_;
    const Dialect& dialect_;
    const Cut& cut_;
    LineWalker walker_;
    std::string text_;
    std::map<std::uint32_t, std::string> runners_;
    /// Counted from 1.
    std::map<OriginId, std::uint64_t> lastOffsets_;
};

} // namespace

void writeCut(const TextIndex& index, const Cut& cut, Job& job) {
    CutCopier(index, cut).run(job);
}

} // namespace wakeline::text
