#include "parsers/perf/cut_writer.h"

#include "parsers/common/cut_text.h"

namespace wakeline::perf {
namespace {

class ScriptWriter {
public:
    ScriptWriter(const Recording& recording, const Cut& cut)
        : recording_(recording), cut_(cut), trace_(cut.trace), reader_(trace_.source->makeReader()) {}

    void run(Job& job) {
        text_ = fmt::format("# nrcpus avail : {}\n", recording_.info.cpuCount) + cut_.notes(job);
        const auto print = [&](EventId event, const Cut::Loss* loss) {
            if (loss != nullptr)
                text_ += perfLineOfLoss(*loss, trace_.clock(), trace_.events.time(event));
            printEvent(event);
            writeIfLong(cut_, text_);
        };
        for (const Cut::Loss& loss : cut_.forEachEvent(job, print))
            text_ += perfLineOfLoss(loss, trace_.clock(), trace_.events.time(cut_.events.last - 1));
        cut_.write(text_);
    }

private:
    void printColumns(EventId event) {
        const ThreadId thread = trace_.emitter(event);
        const auto orMinusOne = [](Tid id) { return id == unknownTid ? -1 : id; };
        const Tid tid = orMinusOne(trace_.events.tid(event));
        const std::string_view name = tid == 0 ? "swapper" : trace_.threadName(thread, event);
        const std::uint32_t cpu = trace_.origin(event).cpu;
        text_ += fmt::format(
            "{:>16} {:>5}/{:<5} {}{:>15}: ", name.empty() ? fmt::format(":{}", tid) : printable(name),
            thread == noThread ? -1 : orMinusOne(trace_.threads[thread].pid), tid,
            cpu == noCpu ? "" : fmt::format("[{:03}] ", cpu), trace_.clock().time(trace_.events.time(event)));
    }

    void printOwnRecord(const OwnType& type, const std::vector<FieldValue>& fields) {
        const auto field = [&](std::string_view name) {
            const auto found = std::ranges::find(fields, name, &FieldValue::name);
            return found == fields.end() || found->text.empty() ? std::string("-1") : found->text;
        };
        const bool isOut = field("direction") == "out";
        const std::string_view direction = !isOut ? "IN" : field("preempted") == "1" ? "OUT preempt" : "OUT";
        switch (type.record) {
        case RecordType::Switch: text_ += fmt::format("{} {}", type.name, direction); break;
        case RecordType::SwitchCpuWide:
            text_ += fmt::format("{} {:<12} {} pid/tid: {:>5}/{}", type.name, direction,
                                 isOut ? "next" : "prev", field("next_prev_pid"), field("next_prev_tid"));
            break;
        case RecordType::Comm:
            text_ += fmt::format("{}{}: {}:{}/{}", type.name, field("exec") == "1" ? " exec" : "",
                                 printable(field("comm")), field("pid"), field("tid"));
            break;
        case RecordType::Fork:
        case RecordType::Exit:
            text_ += fmt::format("{}({}:{}):({}:{})", type.name, field("pid"), field("tid"), field("ppid"),
                                 field("ptid"));
            break;
        default:
            text_ += fmt::format("{:>10} {}: ", field("period") == "-1" ? "" : field("period"), type.name);
        }
    }

    void printStack(RecordAddress address) {
        RecordedStack stack;
        reader_->readStack(address, stack);
        for (const StackFrame& frame : stack.frames) {
            const Stack functions = trace_.symbols->functionsAt(frame);
            const std::string path = frame.isKernel            ? "[kernel.kallsyms]"
                                     : frame.module != nullptr ? printable(frame.module->path)
                                                               : std::string(unknownFunction);
            for (std::size_t at = functions.size(); at-- > 0;)
                text_ +=
                    fmt::format("\t{:>16x} {} ({})\n", frame.address,
                                functions[at]->isNamed ? printable(functions[at]->name) : unknownFunction,
                                at == 0 ? path : "inlined");
        }
        text_ += stack.frames.empty() ? "" : "\n";
    }

    void printEvent(EventId event) {
        const RecordAddress address = trace_.events.address(event);
        printColumns(event);
        if (const ftrace::EventType* type = recording_.catalog.find(address.type)) {
            text_ += fmt::format("{}:{}: ", type->system(), type->name());
            reader_->appendText(address, text_);
        } else {
            printOwnRecord(recording_.ownTypes.at(address.type), reader_->fields(address));
        }
        text_ += '\n';
        if (recording_.stackRole(address.type) != StackRole::None)
            printStack(address);
    }

    const Recording& recording_;
    const Cut& cut_;
    const Trace& trace_;
    std::unique_ptr<RecordReader> reader_;
    std::string text_;
};

} // namespace

void writeCut(const Recording& recording, const Cut& cut, Job& job) {
    ScriptWriter(recording, cut).run(job);
}

} // namespace wakeline::perf
