#include "parsers/text/fields.h"

#include "parsers/ftrace/fact_rules.h"
#include "parsers/text/field_patterns.h"
#include "parsers/text/graph_line.h"

namespace wakeline::text {
namespace {

bool isKey(std::string_view word) {
    return !word.empty() && !isDigit(word.front()) && std::ranges::all_of(word, isWordCharacter);
}

/// The trace option `fields` prints a number twice: `0x78 (120)`. Keeps the decimal one, unless it is a
/// pointer.
std::string_view withoutRepeatedNumber(std::string_view value) {
    Scan scan(value);
    if (!scan.take("0x"))
        return value;
    const std::string_view hexadecimal = scan.takeWord();
    if (!scan.take(" (") || !scan.rest().ends_with(')'))
        return value;
    const std::string_view decimal = scan.rest().substr(0, scan.rest().size() - 1);
    const auto bits = parseNumber<std::uint64_t>(hexadecimal, 16);
    const auto number = parseNumber<std::int64_t>(decimal);
    if (!bits || !number || static_cast<std::uint32_t>(*bits) != static_cast<std::uint32_t>(*number))
        return value;
    return *number < std::numeric_limits<std::int32_t>::min() ? value.substr(0, 2 + hexadecimal.size())
                                                              : decimal;
}

/// Ends the last field at `stop`, less the punctuation and the unit that follow its value.
void closeField(TextFields& fields, const char* stop, bool isInBrackets) {
    std::string_view value = trimmedEnd({fields.back().text.data(), stop});
    for (const std::string_view ending : {" ==>", ",", " [ns]"}) {
        if (value.ends_with(ending))
            value.remove_suffix(ending.size());
    }
    if (isInBrackets && value.ends_with(']'))
        value.remove_suffix(1);
    fields.back().text = fields.back().kind == TextField::Kind::Text ? value : withoutRepeatedNumber(value);
}

/// A value runs up to the next word that starts with a key and `separator`.
void splitAtKeys(std::string_view text, std::string_view separator, TextField::Kind kind,
                 TextFields& fields) {
    bool isOpen = false;
    bool isInBrackets = false;
    bool mayHaveArray = true;
    Scan scan(text);
    for (scan.skipSpaces(); !scan.isAtEnd() && fields.size() <= FieldSplitter::mostFields;
         scan.skipSpaces()) {
        const char* start = scan.position();
        const bool opensBracket = scan.take('[');
        const std::string_view key = scan.takeWhile(isWordCharacter);
        if (isKey(key) && (scan.take(separator) || scan.take(" = "))) {
            if (isOpen)
                closeField(fields, start, isInBrackets);
            isOpen = true;
            isInBrackets =
                opensBracket || (isInBrackets && !contains({fields.back().text.data(), start}, "]"));
            fields.push_back({key, scan.rest(), key.ends_with("comm") ? TextField::Kind::Text : kind});
            if (scan.peek() == '{' && mayHaveArray) {
                const std::size_t close = scan.rest().find('}');
                mayHaveArray = close != std::string_view::npos;
                scan.skip(mayHaveArray ? close : 0);
            }
        }
        scan.takeWord();
    }
    if (isOpen)
        closeField(fields, scan.position(), isInBrackets);
}

/// `dev 8,13 ino 12 pos 0`.
void splitPairs(std::string_view text, TextFields& fields) {
    Scan scan(text);
    for (scan.skipSpaces(); !scan.isAtEnd() && fields.size() <= FieldSplitter::mostFields;
         scan.skipSpaces()) {
        const std::string_view word = scan.takeWord();
        if (isKey(word) && scan.take(' ')) {
            fields.push_back({word, scan.rest()});
            scan.takeWord();
        }
        if (!fields.empty())
            closeField(fields, scan.position(), false);
    }
}

/// An array as trace.dat's fields spell it: `{1,2}`.
std::string withCommas(std::string_view array) {
    std::string result = "{";
    const auto isSeparator = [](char c) { return c == ' ' || c == ','; };
    Scan scan(array.substr(1, array.size() - 2));
    for (scan.takeWhile(isSeparator); !scan.isAtEnd(); scan.takeWhile(isSeparator))
        result.append(result.size() == 1 ? "" : ",").append(scan.takeWhile([&](char c) {
            return !isSeparator(c);
        }));
    return result += '}';
}

/// The symbols of a stack's lines.
std::string stackSymbols(std::string_view text) {
    std::string symbols;
    while (!text.empty()) {
        Scan line(trimmed(takeUntil(text, '\n')));
        if (line.take("=> "))
            symbols.append(symbols.empty() ? "" : " ").append(line.rest().substr(0, line.rest().find(" (")));
    }
    return symbols;
}

} // namespace

std::optional<std::int64_t> TextField::number() const {
    if (kind == Kind::Seconds) {
        Scan scan(text);
        EventLine timed;
        return takeTime(scan, timed) && scan.isAtEnd() ? std::optional(timed.time) : std::nullopt;
    }
    if (text.starts_with("0x"))
        return parseNumber<std::uint64_t>(text.substr(2), 16);
    if (kind == Kind::Hexadecimal || kind == Kind::Argument)
        return parseNumber<std::uint64_t>(text, 16);
    if (const auto value = parseNumber<std::int64_t>(text))
        return value;
    return parseNumber<std::uint64_t>(text);
}

FieldValue TextField::value() const {
    FieldValue result{std::string(name), std::string(text), false};
    const auto parsed = kind == Kind::Text ? std::nullopt : number();
    if (kind == Kind::Stack) {
        result.text = stackSymbols(text);
    } else if (!parsed) {
        if (kind == Kind::Unknown && text.size() >= 2 && text.starts_with('{') && text.ends_with('}'))
            result.text = withCommas(text);
    } else if (kind == Kind::Unknown) { // leading zeros are the mark of a pointer or a mask
        result.isNumber = text.size() == 1 || !text.starts_with('0');
    } else if (kind == Kind::Argument && *parsed >> 32 != 0) {
        appendNumber(result.text = "0x", static_cast<std::uint64_t>(*parsed), 16);
    } else {
        result.isNumber = true;
        if (kind != Kind::Decimal || text.starts_with('0'))
            result.text = std::to_string(*parsed);
    }
    return result;
}

FieldSplitter::FieldSplitter(std::string_view eventName) : patterns_(FieldPattern::forEvent(eventName)) {
    if (isMessageEvent(eventName))
        style_ = Style::Message;
    else if (isGraphEntry(eventName) || eventName == "funcgraph_exit")
        style_ = Style::Call;
    else if (eventName == "kernel_stack" || eventName == "user_stack")
        style_ = Style::Stack;
    else if (eventName.starts_with("sys_enter_"))
        style_ = Style::Arguments;
    else if (eventName.starts_with("ext4_") || eventName.starts_with("jbd2_"))
        style_ = Style::Pairs;
}

void FieldSplitter::split(std::string_view payload, TextFields& fields) const {
    using Kind = TextField::Kind;
    fields.clear();
    for (const FieldPattern* pattern : patterns_) {
        if (const auto rest = pattern->match(payload, fields)) {
            splitAtKeys(*rest, "=", Kind::Unknown, fields); // vendors add their own
            return;
        }
    }
    // With -R, trace-cmd prints any event as `key=value`.
    const bool isRaw = contains(Scan(payload).takeWord(), "=");
    if (style_ == Style::Message) {
        const Message message = Message::of(payload);
        fields = {{"ip", message.caller, Kind::Text}, {"buf", message.text, Kind::Text}};
    } else if (isRaw || style_ == Style::Assignments ||
               (style_ == Style::Pairs && contains(payload, " = "))) {
        splitAtKeys(payload, "=", Kind::Unknown, fields);
    } else if (style_ == Style::Pairs) {
        splitPairs(payload, fields);
    } else if (style_ == Style::Arguments) {
        splitAtKeys(payload, ": ", Kind::Argument, fields);
    } else if (style_ == Style::Stack) {
        fields.push_back({"caller", payload, Kind::Stack});
    } else if (const auto call = GraphCall::parse(payload)) {
        fields.push_back({"func", call->function, Kind::Text});
    }
}

const TextField* findField(const TextFields& fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &TextField::name);
    return found == fields.end() ? nullptr : &*found;
}

} // namespace wakeline::text
