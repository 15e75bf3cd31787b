#include "parsers/text/event_line.h"

#include "model/source/markers.h"
#include "parsers/ftrace/fact_rules.h"

#include <array>

namespace wakeline::text {
namespace {

/// The widths in which the kernel and trace-cmd align a thread's name.
constexpr std::size_t usualCommWidth = 16;
constexpr std::size_t latencyCommWidth = 8;
/// How far into a line its header is looked for.
constexpr std::size_t longestPrefix = 320;
constexpr std::size_t longestEventName = 200;

Timestamp scaledTime(std::uint64_t whole, std::uint64_t unit, std::uint64_t part) {
    return static_cast<Timestamp>(std::min<__uint128_t>(__uint128_t{whole} * unit + part, timeLimit));
}

/// `trace-cmd report -R` prints them so, straight after the CPU.
bool takeNumericFlags(Scan& scan, EventLine& event) {
    if (!scan.take("-0x"))
        return false;
    event.flags = scan.takeWhile(isWordCharacter);
    event.context = contextOfFlags(parseNumber<std::uint64_t>(event.flags, 16).value_or(0));
    event.flags = {event.flags.data() - 2, event.flags.size() + 2};
    return true;
}

bool takeFlags(Scan& scan, EventLine& event) {
    constexpr std::size_t usualWidth = 5;
    Scan ahead = scan;
    event.flags = ahead.takeLabel();
    if (ahead.peek() == ':') // trace-cmd leaves no space before a long integer time
        event.flags = event.flags.substr(0, usualWidth);
    scan.skip(event.flags.size());
    event.context = contextOfLetters(event.flags);
    return event.flags.size() >= 4 && event.flags.size() <= 8;
}

/// `CPU]`, and the flags if there are any.
bool takeBracketedCpu(Scan& scan, EventLine& event) {
    if (!scan.takeBelow(maxCpus, event.cpu) || !scan.take(']'))
        return false;
    takeNumericFlags(scan, event);
    scan.skipSpaces();
    if (scan.take('(') && !takeProcess(scan, event.pid)) // Linux 4.13 to 4.17 print the TGID here
        return false;
    return isDigit(scan.peek()) || takeFlags(scan, event);
}

/// trace-cmd puts the name of an instance, or blanks, before the thread's column.
void splitInstance(std::size_t commWidth, EventLine& event) {
    const std::string_view prefix = event.comm.substr(0, event.comm.size() - commWidth);
    if (!prefix.ends_with(": ") && !prefix.ends_with(':') && event.comm.substr(prefix.size(), 2) != "  ")
        return; // Perfetto's converter prints long names whole
    event.comm.remove_prefix(prefix.size());
    // Anything else is what some tool has put before the line. It may differ from one line to the next.
    if (const std::string_view name = trimmed(prefix);
        prefix.ends_with(": ") && !contains(name.substr(0, name.find(": ")), " "))
        event.instance = trimmed(name.substr(0, name.size() - 1));
}

/// Removes and returns the last word, and the spaces after it.
std::string_view takeLastWord(std::string_view& text) {
    text = trimmedEnd(text);
    const std::size_t start = text.rfind(' ') + 1;
    return std::exchange(text, text.substr(0, start)).substr(start);
}

/// `COMM [PID/]TID [CPU] TIME`, from the right, as a name may hold spaces and digits.
bool readPerfColumns(std::string_view columns, EventLine& event) {
    constexpr std::size_t shortestTime = 8;
    event = {};
    Scan time(takeLastWord(columns));
    if (time.rest().size() < shortestTime || !takeTime(time, event) || !time.isAtEnd() || event.isInTicks)
        return false;
    Scan word(takeLastWord(columns));
    if (word.take('[')) {
        if (!word.take("-01]") && !(word.takeBelow(maxCpus, event.cpu) && word.take(']')))
            return false;
        word = Scan(takeLastWord(columns));
    }
    // A thread that is exiting has lost its number.
    const auto takeId = [&](Tid& id) { return word.take("-1") || word.takeBelow(tidBound, id); };
    if (!takeId(event.tid))
        return false;
    if (word.take('/')) {
        event.pid = std::exchange(event.tid, unknownTid);
        if (!takeId(event.tid))
            return false;
    }
    const std::string_view comm = trimmed(columns);
    const bool isUnknown = comm.starts_with(':') && parseNumber<Tid>(comm.substr(1));
    event.comm = isUnknown ? std::string_view() : comm;
    return word.isAtEnd();
}

/// `[PERIOD] [SYSTEM:]EVENT[/TERMS/][:MODIFIERS]: payload`, or `PERF_RECORD_...`.
bool namePerfEvent(Scan scan, EventLine& event) {
    scan.skipSpaces();
    event.isSample = false;
    if (scan.rest().starts_with("PERF_RECORD_")) {
        event.name = scan.takeWhile(isWordCharacter);
        scan.take(':');
    } else {
        if (Scan ahead = scan; !ahead.takeWhile(isDigit).empty() && ahead.skipSpaces())
            scan = ahead;
        std::string_view word = scan.takeWord();
        if (!word.ends_with(':'))
            return false;
        const std::string_view first = takeUntil(word, ':');
        const std::string_view second = takeUntil(word, ':');
        event.isSample = second.find_first_not_of("ukhpPGHSDIW") == std::string_view::npos;
        event.name = event.isSample ? first : second;
        if (second.ends_with('/'))
            event.name = second.substr(0, second.find('/'));
    }
    scan.skipSpaces();
    event.text = scan.rest();
    return !event.name.empty() && event.name.size() <= longestEventName;
}

/// The kernel's function for markers. The trace option `sym-offset`, or the compiler, may have added a
/// suffix.
bool isMarkerFunction(std::string_view word) {
    Scan scan(word);
    return scan.take("tracing_mark_write") && !isWordCharacter(scan.peek());
}

/// For the lines that do not start with `NAME:`. Empty if the text is of no known shape.
std::string_view impliedName(std::string_view text, std::string_view tracer) {
    if (text.starts_with("<stack trace"))
        return "kernel_stack";
    if (text.starts_with("<user stack trace"))
        return "user_stack";
    if (text.starts_with("# ") && contains(text, " buf:"))
        return "raw_data";
    if (isMarkerFunction(Scan(text).takeWord()) && contains(text, ">: ")) // the trace option `sym-addr`
        return "print";
    if (text.starts_with('#') && contains(text, " timer_latency "))
        return "timerlat";
    if (text.starts_with('#') && contains(text, " inner/outer(us): "))
        return "hwlat";
    if (contains(text, ".") && contains(text, "  ") &&
        text.find_first_not_of("0123456789. ") == std::string_view::npos)
        return "osnoise";
    if (contains(text, " <-"))
        return "function";
    if (!text.empty() && isDigit(text.front()) && (contains(text, " ==> [") || contains(text, " + [")))
        return contains(text, " ==> [") ? "context_switch" : "wakeup";
    const bool hasTracer = !tracer.empty() && tracer != "nop";
    if (!contains(text, " ")) // with no tracer to print bare functions, this is half of an event's name
        return hasTracer && !text.empty() ? "function" : "";
    return hasTracer ? tracer : "unknown";
}

/// `sys_read(fd: 3)` and `sys_read -> 0x5`.
bool nameSystemCall(EventLine& event, std::string& storage) {
    Scan scan(event.text);
    if (!scan.take("sys_"))
        return false;
    const std::string_view call = scan.takeWhile(isWordCharacter);
    const bool isEntry = scan.take('(');
    if (call.size() > longestEventName || (isEntry ? contains(event.text, ") <-") : !scan.take(" -> ")))
        return false;
    event.name = storage.assign(isEntry ? "sys_enter_" : "sys_exit_").append(call);
    event.text = scan.rest();
    if (const std::string_view arguments = trimmedEnd(event.text); isEntry && arguments.ends_with(')'))
        event.text = arguments.substr(0, arguments.size() - 1);
    return true;
}

} // namespace

bool takeTime(Scan& scan, EventLine& event) {
    constexpr std::array<std::uint64_t, 10> nanosecondsPerUnit{
        1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1'000, 100, 10, 1};
    std::uint64_t whole = 0;
    if (scan.takeDigits(whole) == 0)
        return false;
    if (!scan.take('.')) {
        event.isInTicks = !scan.take("us") && !scan.take(" us");
        event.time = scaledTime(whole, event.isInTicks ? 1 : 1000, 0);
        return true;
    }
    std::uint64_t fraction = 0;
    const std::size_t digits = scan.takeDigits(fraction);
    if (digits == 0 || digits >= nanosecondsPerUnit.size())
        return false;
    event.isInTicks = false;
    event.time = scaledTime(whole, nanosecondsPerUnit[0], fraction * nanosecondsPerUnit[digits]);
    return true;
}

[[gnu::flatten]] bool readFtraceHeaderAt(std::string_view line, std::size_t dash, EventLine& event) {
    event.instance = event.flags = {};
    event.pid = unknownTid;
    event.context = Context::Unknown;
    Scan scan(line.substr(dash + 1));
    if (!scan.takeBelow(tidBound, event.tid) || !scan.skipSpaces() ||
        (scan.take('(') && !takeProcess(scan, event.pid)))
        return false;
    const bool hasBrackets = scan.take('[');
    if (!(hasBrackets ? takeBracketedCpu(scan, event)
                      : scan.takeBelow(maxCpus, event.cpu) &&
                            (takeNumericFlags(scan, event) || takeFlags(scan, event))))
        return false;
    scan.skipSpaces();
    if (!takeTime(scan, event))
        return false;
    if (scan.peek() != ':' && !hasBrackets) // the latency layout's mark for a long delay
        scan.skip(1);
    if (!scan.take(':'))
        return false;
    scan.skipSpaces();
    if (scan.take("(+")) { // --ts-diff
        scan.takeWord();
        scan.skipSpaces();
    }
    event.text = scan.rest();
    event.comm = line.substr(0, dash);
    if (const std::size_t width = hasBrackets ? usualCommWidth : latencyCommWidth; dash > width)
        splitInstance(width, event);
    return true;
}

bool readFtraceHeader(std::string_view line, EventLine& event) {
    if (line.size() > usualCommWidth && line[usualCommWidth] == '-' &&
        readFtraceHeaderAt(line, usualCommWidth, event))
        return true;
    // From the left, because a marker may quote a line.
    const std::string_view prefix = line.substr(0, longestPrefix);
    for (std::size_t dash = prefix.find('-'); dash != std::string_view::npos;
         dash = prefix.find('-', dash + 1)) {
        if (readFtraceHeaderAt(line, dash, event))
            return true;
    }
    return false;
}

bool readPerfHeader(std::string_view line, EventLine& event) {
    const std::string_view prefix = line.substr(0, longestPrefix);
    for (std::size_t colon = prefix.find(": "); colon != std::string_view::npos;
         colon = prefix.find(": ", colon + 1)) {
        if (readPerfColumns(line.substr(0, colon), event))
            return namePerfEvent(Scan(line.substr(colon + 1)), event);
    }
    return false;
}

bool nameEvent(EventLine& event, std::string_view tracer, std::string& storage) {
    Scan scan(event.text);
    const std::string_view word = scan.takeLabel();
    if (word.empty() || word.size() > longestEventName || !scan.take(':') ||
        !(scan.skipSpaces() || scan.isAtEnd()) || (word.starts_with("sys_") && contains(word, "("))) {
        if (!nameSystemCall(event, storage))
            event.name = impliedName(event.text, tracer);
        return !event.name.empty();
    }
    // Without symbols, the kernel's function for markers shows as 0 or as an address.
    if (isDigit(word.front()) ? word == "0" || word.starts_with("0x") : isMarkerFunction(word)) {
        event.name = "print";
        return true;
    }
    if (scan.peek() == '[' && scan.take("[FAILED TO PARSE]"))
        scan.skipSpaces();
    event.name = word;
    event.text = scan.rest();
    return true;
}

Message Message::of(std::string_view payload) {
    Scan scan(payload);
    if (scan.take("ip=")) {
        const std::string_view caller = scan.takeWord();
        if (scan.take(" (")) // the trace option `fields` repeats the address
            scan.takeWord();
        if (scan.take(" fmt="))
            scan.takeWord();
        if (scan.take(" buf=") || scan.take(" str="))
            return {caller, scan.rest()};
        return {{}, payload};
    }
    const std::string_view caller = scan.takeWhile([](char c) { return c != ':' && c != ' ' && c != '|'; });
    if (scan.peek() == ' ' && isMarkerFunction(caller) && scan.take(" <")) // its address
        scan.takeLabel();
    if (scan.take(':') && (scan.take(' ') || scan.isAtEnd()))
        return {caller, scan.rest()};
    return {{}, payload};
}

bool startsLikeMarker(std::string_view text) {
    if (text.size() >= 2 && text[1] == '|')
        return contains(markerLetters, text.substr(0, 1));
    return text.starts_with('E') && trimmedEnd(text).size() == 1;
}

} // namespace wakeline::text
