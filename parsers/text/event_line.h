#pragma once

#include "model/source/facts.h"
#include "parsers/text/scan.h"

#include <optional>
#include <string>

// The columns that stand before an event's text, in each tool's layout.

namespace wakeline::text {

/// One above the largest tid.
constexpr std::uint64_t tidBound = std::uint64_t{1} << 31;

/// Events that are known without looking their name up.
enum class UsualEvent : std::uint8_t { No, Switch, Waking, Wakeup, Idle };
constexpr std::size_t usualEventCount = 5;

struct EventLine {
    /// Empty for the top buffer.
    std::string_view instance;
    /// With its padding.
    std::string_view comm;
    std::string_view flags;
    Tid tid = unknownTid;
    Tid pid = unknownTid;
    std::uint32_t cpu = noCpu;
    Context context = Context::Unknown;
    /// Whether the time is a bare integer, whose unit the text does not give.
    bool isInTicks = false;
    /// In perf's text: whether it is a profiler's sample, and not a tracepoint or a record of perf's own.
    bool isSample = false;
    UsualEvent usual = UsualEvent::No;
    Timestamp time = 0;
    /// As a trace.dat would name the event.
    std::string_view name;
    /// After a header is read, all the rest of the line. After the event is named, its payload.
    std::string_view text;
};

/// Takes `SECONDS.FRACTION`, `MICROSECONDSus` or an integer. A time that is too large becomes `timeLimit`.
bool takeTime(Scan& scan, EventLine& event);

/// `TGID)`, or dashes in its place, and the spaces after it.
[[gnu::always_inline]] inline bool takeProcess(Scan& scan, Tid& pid) {
    scan.skipSpaces();
    if (scan.takeWhile([](char c) { return c == '-'; }).empty() && !scan.takeBelow(tidBound, pid))
        return false;
    const bool isClosed = scan.take(')');
    scan.skipSpaces();
    return isClosed;
}

inline Context contextOfLetters(std::string_view flags) {
    // Real-time kernels print one more flag before this one. No depth is spelled with these letters.
    for (std::size_t at = 2; at < std::min<std::size_t>(4, flags.size()); ++at) {
        const char flag = flags[at];
        if (flag == 'h' || flag == 'H' || flag == 'z' || flag == 'Z')
            return Context::Irq;
        if (flag == 's')
            return Context::Softirq;
    }
    return Context::Thread;
}

/// The kernel's `trace`, its latency layout and `trace-cmd report`.
bool readFtraceHeader(std::string_view line, EventLine& event);
/// The same, if the thread's name ends at `dash`.
bool readFtraceHeaderAt(std::string_view line, std::size_t dash, EventLine& event);
/// `perf script`. It also names the event.
bool readPerfHeader(std::string_view line, EventLine& event);

/// Splits `event.text` into a name and a payload. `tracer` is what the file's header names, if anything.
/// A name that the line does not spell is kept in `storage`.
bool nameEvent(EventLine& event, std::string_view tracer, std::string& storage);

/// What `trace_marker` and `trace_printk` give.
inline bool isMessageEvent(std::string_view name) {
    return name == "print" || name == "bprint" || name == "bputs";
}

/// The payload of such an event: `FUNCTION: text`, or `ip=FUNCTION buf=text` in the raw form.
struct Message {
    std::string_view caller;
    std::string_view text;

    static Message of(std::string_view payload);
};

/// Whether a text is one of atrace's markers, or tries to be.
bool startsLikeMarker(std::string_view text);

} // namespace wakeline::text
