#include "parsers/text/graph_line.h"

namespace wakeline::text {
namespace {

/// `[MARK] MICROSECONDS us`, with up to three decimals.
std::optional<Duration> graphDuration(std::string_view cell) {
    Scan scan(trimmed(cell));
    if (!isDigit(scan.peek()))
        scan.skip(1);
    scan.skipSpaces();
    Duration whole = 0;
    if (!scan.takeBelow(timeLimit / 1000 - 1, whole))
        return std::nullopt;
    Duration duration = whole * 1000;
    if (scan.take('.')) {
        Duration unit = 1000;
        for (const char digit : scan.takeWhile(isDigit))
            duration += (digit - '0') * (unit /= 10);
    }
    scan.skipSpaces();
    return scan.rest() == "us" ? std::optional(duration) : std::nullopt;
}

/// `COMM-TID`.
bool readGraphThread(std::string_view cell, std::string_view& comm, Tid& tid) {
    cell = trimmed(cell);
    const std::size_t dash = cell.rfind('-');
    const auto number = parseNumber<Tid>(cell.substr(dash + 1));
    if (dash == std::string_view::npos || !number || cell.starts_with("/*"))
        return false;
    comm = cell.substr(0, dash);
    tid = *number;
    return true;
}

/// Takes the time and the CPU. Returns false if the line has neither.
bool takeTimeAndCpu(Scan& scan, EventLine& event, bool& hasTime) {
    // An absolute time, a relative one, or both.
    for (int column = 0; column < 2; ++column) {
        Scan ahead = scan;
        EventLine timed;
        ahead.skipSpaces();
        if (!takeTime(ahead, timed) || timed.isInTicks || !ahead.skipSpaces() || !ahead.take('|'))
            break;
        if (!std::exchange(hasTime, true))
            event.time = timed.time;
        scan = ahead;
    }
    Scan ahead = scan;
    ahead.skipSpaces();
    if (std::uint32_t cpu = 0; ahead.takeBelow(maxCpus, cpu) && ahead.take(')')) {
        event.cpu = cpu;
        scan = ahead;
    }
    return hasTime || event.cpu != noCpu;
}

/// Takes the thread and the flags, and returns what is left: the duration and the text.
std::string_view afterThreadAndFlags(std::string_view rest, EventLine& event) {
    std::string_view ahead = rest;
    if (contains(ahead, "|") && readGraphThread(takeUntil(ahead, '|'), event.comm, event.tid))
        rest = ahead;
    ahead = rest;
    const std::string_view flags = trimmed(takeUntil(ahead, '|'));
    if (contains(rest, "|") && flags.size() >= 4 && flags.size() <= 8 &&
        std::ranges::all_of(flags, [](char c) { return c == '.' || isWordCharacter(c); })) {
        event.flags = flags;
        event.context = contextOfLetters(flags);
        rest = ahead;
    }
    return rest;
}

/// Removes the duration's column, which may be blank or absent.
std::optional<Duration> takeDuration(std::string_view& text) {
    std::string_view ahead = text;
    const std::string_view cell = trimmed(takeUntil(ahead, '|'));
    const auto duration = graphDuration(cell);
    text = trimmed(duration || cell.empty() ? ahead : text);
    return duration;
}

/// A comment is a tracepoint, or a message without the function that wrote it.
void nameComment(std::string_view comment, EventLine& event, std::string& storage) {
    if (comment.ends_with("*/"))
        comment.remove_suffix(2);
    event.text = comment = trimmed(comment);
    if (startsLikeMarker(comment) || !nameEvent(event, {}, storage) || event.name == "unknown") {
        event.name = "print";
        event.text = comment;
    }
}

} // namespace

std::optional<GraphCall> GraphCall::parse(std::string_view payload) {
    GraphCall call;
    call.duration = takeDuration(payload);
    Scan scan(payload);
    if (scan.take('}')) {
        call.kind = Kind::Exit;
        if (scan.take(" /* ") && scan.peek() != '=' && !scan.rest().starts_with("ret="))
            call.function = scan.takeWord();
        return call;
    }
    call.function = scan.takeWhile([](char c) { return c != '(' && c != ' '; });
    if (scan.take(" [")) // its module
        scan.takeWhile([](char c) { return c != '('; });
    if (call.function.empty() || !scan.take('('))
        return std::nullopt;
    if (contains(scan.rest(), ") {"))
        return call;
    call.kind = Kind::Leaf;
    return contains(scan.rest(), ");") ? std::optional(call) : std::nullopt;
}

GraphLine GraphLine::read(std::string_view line, EventLine& event, std::string& storage) {
    constexpr std::string_view arrow = " => ";
    GraphLine result;
    event = {};
    Scan scan(line);
    if (!takeTimeAndCpu(scan, event, result.hasTime))
        return result;
    if (const std::size_t at = scan.rest().find(arrow);
        !result.hasTime && at != std::string_view::npos &&
        readGraphThread(scan.rest().substr(0, at), event.comm, event.tid) &&
        readGraphThread(scan.rest().substr(at + arrow.size()), result.nextComm, result.nextTid)) {
        result.kind = Kind::Switch;
        return result;
    }

    event.text = trimmed(afterThreadAndFlags(scan.rest(), event));
    std::string_view text = event.text;
    takeDuration(text);
    result.kind = Kind::Event;
    if (text.starts_with("==========>") || text.starts_with("<=========="))
        result.kind = Kind::Decoration;
    else if (text.starts_with("/*"))
        nameComment(text.substr(2), event, storage);
    else if (const auto call = GraphCall::parse(event.text))
        event.name = call->kind == GraphCall::Kind::Exit ? "funcgraph_exit" : "funcgraph_entry";
    else
        result.kind = Kind::Other;
    return result;
}

} // namespace wakeline::text
