#include "parsers/text/line_walker.h"

#include "parsers/text/graph_line.h"

namespace wakeline::text {
namespace {

/// What the tools print around their events.
bool isToolChatter(std::string_view line) {
    return line.starts_with('#') || line.starts_with("cpus=") || line.starts_with("version = ") ||
           (line.starts_with("CPU ") && line.ends_with(" is empty")) || line == "TRACE:" ||
           line.starts_with("capturing trace...") || line == "done" ||
           line.find_first_not_of('-') == std::string_view::npos;
}

/// The first `[000]` in a line.
std::uint32_t bracketedCpu(std::string_view line) {
    for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
        Scan scan(line.substr(at + 1, 5));
        if (std::uint32_t cpu = 0; scan.peek() == '0' && scan.takeBelow(maxCpus, cpu) &&
                                   scan.position() == line.data() + at + 4 && scan.take(']'))
            return cpu;
    }
    return noCpu;
}

/// Whether a line holds the end of a time stamp, or a piece of a switch or a wakeup.
bool holdsPieceOfEvent(std::string_view line) {
    constexpr std::size_t fractionDigits = 6;
    std::size_t digits = 0;
    for (const char c : line) {
        if (c == ':' && digits >= fractionDigits)
            return true;
        digits = isDigit(c) ? digits + 1 : 0;
    }
    return contains(line, " next_prio=") || contains(line, " target_cpu=");
}

bool startsWithKey(std::string_view payload) {
    Scan scan(payload);
    return !scan.takeWhile(isWordCharacter).empty() && scan.peek() == '=';
}

/// The kernel prints `trace_printk` like a tracepoint. These families are sure to be tracepoints.
bool isKnownTracepoint(std::string_view name) {
    return name.starts_with("sched_") || name == "cpu_idle" || name.starts_with("softirq_") ||
           name.starts_with("irq_handler_") || name.starts_with("sys_e") || name == "function" ||
           name.starts_with("funcgraph_") || name.starts_with("workqueue_") || name.starts_with("clock_");
}

} // namespace

void LineWalker::seek(std::uint64_t offset) {
    lines_.seek(offset);
    kind_ = Kind::Comment;
    glued_ = {};
    offset_ = lineCount_ = 0;
    sequel_ = Sequel::None;
    isForeign_ = false;
}

bool LineWalker::seekLineAfter(std::uint64_t offset, std::uint64_t limit) {
    seek(offset == 0 ? 0 : offset - 1);
    LineReader::Line line;
    while (offset != 0 && lines_.offset() < limit && lines_.next(line) && line.isTooLong) {
    }
    return lines_.offset() < limit;
}

[[gnu::always_inline]] inline bool LineWalker::nextLine() {
    LineReader::Line line;
    do {
        if (!lines_.next(line))
            return false;
        ++lineCount_;
        offset_ = line.offset;
        isTooLong_ = line.isTooLong;
        while (line.isTooLong && lines_.next(line)) {
        }
        line_ = isTooLong_ ? "?" : dialect_.bare(line.text);
    } while (line_.empty() || (isSpace(line_.back()) && trimmedEnd(line_).empty()));
    return true;
}

bool LineWalker::next() {
    const bool followsLoss = kind_ == Kind::Loss;
    isIndependent_ = glued_.empty() && !followsLoss;
    if (glued_.empty()) [[likely]] {
        previousOffset_ = offset_;
        if (!nextLine())
            return false;
    } else {
        offset_ += line_.size();
        line_ = std::exchange(glued_, {});
    }
    kind_ = dialect_.machine.empty() ? classify() : classifyAmongMachines();
    if (kind_ == Kind::Event || kind_ == Kind::OffCpuTotal) [[likely]] {
        // trace-cmd names the instance on its notice of a loss, and not on the event that follows.
        if (followsLoss && event_.instance.empty())
            event_.instance = lossInstance_;
        examinePayload();
    } else if (kind_ != Kind::Frame && kind_ != Kind::MoreText) {
        sequel_ = Sequel::None;
    }
    return true;
}

[[gnu::always_inline]] inline LineWalker::Kind LineWalker::classify() {
    event_.usual = UsualEvent::No;
    if (line_.starts_with("# ")) // a thread's name may start with #, but is then padded
        return Kind::Comment;
    if (dialect_.family == Dialect::Family::Perf)
        return readPerfHeader(line_, event_) ? readPerfRecord() : classifyOther();
    if (dialect_.family == Dialect::Family::Graph) {
        if (const Kind kind = readGraphLine(); kind != Kind::Unread)
            return kind;
    }
    if (!layout_.read(line_, event_)) [[unlikely]] {
        if (!readFtraceHeader(line_, event_))
            return classifyOther();
        layout_.learn(line_, event_);
    }
    return nameUsualEvent(event_) || nameEvent(event_, dialect_.tracer, nameStorage_) ? Kind::Event
                                                                                      : Kind::Damaged;
}

/// Takes `NAME: ` off the line, if it starts so.
bool LineWalker::takeMachine(std::string_view name) {
    Scan scan(line_);
    scan.skipSpaces();
    if (!scan.take(name) || !scan.take(": "))
        return false;
    line_ = scan.rest();
    return true;
}

/// trace-cmd prints an instance's name in place of its file's. Nothing says which file that was, so the
/// instance counts as a machine of its own.
LineWalker::Kind LineWalker::classifyAmongMachines() {
    event_.instance = {};
    if (takeMachine(dialect_.machine)) {
        isForeign_ = false;
        return classify();
    }
    if (std::ranges::any_of(dialect_.machines,
                            [this](const std::string& name) { return takeMachine(name); })) {
        isForeign_ = true;
        return Kind::Foreign;
    }
    isIndependent_ = false;
    const Kind kind = classify();
    if (kind != Kind::Event && kind != Kind::Loss)
        event_.instance = {};
    isForeign_ = isForeign_ || !event_.instance.empty();
    return isForeign_ ? Kind::Foreign : kind;
}

LineWalker::Kind LineWalker::readGraphLine() {
    const GraphLine graph = GraphLine::read(line_, event_, nameStorage_);
    switch (graph.kind) {
    case GraphLine::Kind::Decoration: return Kind::Comment;
    case GraphLine::Kind::Switch:
        // Each thread that comes is named here, and the first on a CPU is named when it goes.
        if (dialect_.threadAt(event_.cpu, 0) != event_.tid) {
            event_.tid = graph.nextTid;
            event_.comm = graph.nextComm;
        }
        return Kind::ThreadName;
    case GraphLine::Kind::Event:
        if (event_.tid == unknownTid)
            event_.tid = dialect_.threadAt(event_.cpu, offset_);
        return graph.hasTime ? Kind::Event : Kind::Damaged;
    case GraphLine::Kind::Other: break;
    }
    return graph.hasTime ? Kind::Damaged : Kind::Unread;
}

LineWalker::Kind LineWalker::readPerfRecord() {
    if (!event_.name.starts_with("PERF_RECORD_"))
        return event_.time == timeLimit && event_.name == "offcpu-time" ? Kind::OffCpuTotal : Kind::Event;
    if (Scan scan(event_.text); event_.name == "PERF_RECORD_LOST") {
        if (!scan.take("lost ") || !scan.takeBelow(unknownLoss, lost_) || lost_ == 0)
            lost_ = unknownLoss;
        return Kind::Loss;
    }
    // perf makes up records at time 0 for the threads that exist when it starts.
    return event_.time == 0 ? Kind::ThreadName : Kind::Event;
}

bool LineWalker::readLoss() {
    event_ = {};
    lost_ = unknownLoss;
    lossInstance_.clear();
    if (Scan scan(line_); scan.take("##### CPU "))
        return scan.takeBelow(maxCpus, event_.cpu) && scan.take(" buffer started");
    const std::size_t at = line_.rfind("CPU:");
    if (at == std::string_view::npos)
        return false;
    const std::string_view prefix = trimmed(line_.substr(0, at));
    Scan scan(trimmedEnd(line_.substr(at + 4)));
    if (!(prefix.empty() || prefix.ends_with(':')) || !scan.takeBelow(maxCpus, event_.cpu) ||
        !scan.take(" ["))
        return false;
    const bool isKernels = scan.take("LOST ");
    if (!scan.takeBelow(unknownLoss, lost_) || lost_ == 0)
        lost_ = unknownLoss;
    scan.skipSpaces();
    if (scan.rest() != (isKernels ? "EVENTS]" : "EVENTS DROPPED]"))
        return false;
    event_.instance = lossInstance_ = prefix.substr(0, prefix.size() - 1);
    return true;
}

LineWalker::Kind LineWalker::classifyOther() {
    if (readLoss())
        return Kind::Loss;
    const std::string_view line = trimmed(line_);
    const bool hasRoom = offset_ - eventOffset_ < LineReader::longestLine && !isTooLong_;
    if (sequel_ == Sequel::Frames && hasRoom &&
        (dialect_.family == Dialect::Family::Perf ? isSpace(line_.front()) && !holdsPieceOfEvent(line)
                                                  : line.starts_with("=>")))
        return Kind::Frame;
    if (line.starts_with('#'))
        return Kind::Comment;
    event_.cpu = bracketedCpu(line);
    if (event_.cpu != noCpu || holdsPieceOfEvent(line) || isTooLong_)
        return Kind::Damaged;
    if (isToolChatter(line))
        return Kind::Comment;
    return sequel_ == Sequel::Text && hasRoom ? Kind::MoreText : Kind::Unread;
}

/// Decides what may follow the event.
inline void LineWalker::examinePayload() {
    const std::string_view name = event_.name;
    eventOffset_ = offset_;
    sequel_ = Sequel::None;
    if (event_.usual != UsualEvent::No)
        return;
    if (dialect_.family == Dialect::Family::Perf || name == "kernel_stack" || name == "user_stack") {
        sequel_ = Sequel::Frames;
    } else if (isMessageEvent(name)) {
        sequel_ = startsLikeMarker(Message::of(event_.text).text) ? Sequel::None : Sequel::Text;
    } else if (!isKnownTracepoint(name)) {
        if (dialect_.family == Dialect::Family::Ftrace && !dialect_.isReport)
            splitGluedEvent();
        sequel_ = startsWithKey(event_.text) || startsLikeMarker(event_.text) ? Sequel::None : Sequel::Text;
    }
}

/// After a `trace_printk` with no newline, the kernel prints the next event on the same line.
void LineWalker::splitGluedEvent() {
    constexpr std::size_t shortestHeader = 30;
    const std::string_view text = event_.text;
    const std::size_t width = event_.comm.size();
    if (text.size() < width + shortestHeader)
        return;
    for (std::size_t dash = text.find('-', width); dash != std::string_view::npos;
         dash = text.find('-', dash + 1)) {
        const std::string_view rest = text.substr(dash - width);
        if (EventLine other; readFtraceHeaderAt(rest, width, other) &&
                             other.flags.size() == event_.flags.size() && other.time >= event_.time) {
            glued_ = rest;
            event_.text.remove_suffix(rest.size());
            line_.remove_suffix(rest.size());
            return;
        }
    }
}

} // namespace wakeline::text
