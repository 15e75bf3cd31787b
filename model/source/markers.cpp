#include "model/source/markers.h"

#include "model/base/text.h"
#include "model/source/android_names.h"

#include <bit>
#include <cmath>
#include <utility>

namespace wakeline {
namespace {

bool isIdentifier(std::string_view word) {
    return !word.empty() && !isDigit(word.front()) && std::ranges::all_of(word, isWordCharacter);
}

/// OpenHarmony starts every name so.
bool isHitrace(std::string_view fields) {
    return fields.starts_with("H:");
}

/// Returns the field after the last bar, and leaves what precedes it. OpenHarmony may have a space there.
std::optional<std::string_view> takeLastField(std::string_view& text) {
    const std::size_t bar = isHitrace(text) ? text.find_last_of("| ") : text.rfind('|');
    if (bar == std::string_view::npos)
        return std::nullopt;
    return std::exchange(text, text.substr(0, bar)).substr(bar + 1);
}

/// Cookies are signed, but some programs print them as unsigned.
std::optional<std::int64_t> parseCookie(std::string_view text) {
    if (const auto cookie = parseNumber<std::int64_t>(text))
        return cookie;
    return parseNumber<std::uint64_t>(text);
}

bool readCounterValue(std::string_view text, Fact& fact) {
    text = trimmed(text);
    if (const auto whole = parseNumber<std::int64_t>(text)) {
        fact.kind = FactKind::Counter;
        fact.setValue(*whole);
        return true;
    }
    double real = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(real))
        return false;
    fact.kind = FactKind::RealCounter;
    fact.setValue(std::bit_cast<std::int64_t>(real));
    return true;
}

/// OpenHarmony may end a marker with its level and tag, such as `|M62`, and then a category and arguments.
std::string_view withoutLevel(std::string_view fields) {
    for (std::size_t bar = fields.find('|'); bar != std::string_view::npos; bar = fields.find('|', bar + 1)) {
        std::string_view rest = fields.substr(bar + 1);
        const std::string_view field = takeUntil(rest, '|');
        if (field.size() >= 3 && contains("DICM", field.substr(0, 1)) &&
            std::ranges::all_of(field.substr(1), isDigit))
            return trimmedEnd(fields.substr(0, bar));
    }
    return fields;
}

/// `NAME|VALUE` or `NAME|VALUE|CATEGORY`. Fields are counted from the end, because a name may hold bars.
bool readCounter(std::string_view rest, StringCache& names, Fact& fact) {
    for (int attempt = 0; attempt < 2; ++attempt) {
        if (const auto field = takeLastField(rest); field && readCounterValue(*field, fact)) {
            fact.subjectName = names.intern(rest);
            return true;
        }
    }
    return false;
}

/// S and F have `NAME|COOKIE`. G and H have `TRACK|NAME|COOKIE`, and H may leave out the name.
bool readAsync(char letter, std::string_view rest, StringCache& names, Fact& fact) {
    const auto cookie = parseCookie(takeLastField(rest).value_or(""));
    if (!cookie)
        return false;
    const bool hasTrack = letter != 'S' && letter != 'F';
    fact.kind = letter == 'S' || letter == 'G' || letter == 'T' ? FactKind::AsyncBegin : FactKind::AsyncEnd;
    fact.otherName = names.intern(hasTrack ? takeUntil(rest, '|') : rest);
    fact.subjectName = names.intern(rest);
    fact.setValue(*cookie);
    return true;
}

/// `rest` follows the letter and its bar.
bool readFields(char letter, std::string_view rest, StringCache& names, Fact& fact) {
    const bool hasMore = contains(rest, "|");
    const auto pid = parseNumber<Tid>(trimmed(takeUntil(rest, '|')));
    if (letter == 'E') {
        fact.kind = FactKind::SpanEnd;
        fact.other = pid.value_or(unknownTid);
        return true;
    }
    if (!pid || !hasMore)
        return false;
    if (isHitrace(rest))
        rest = withoutLevel(rest);
    if (letter == 'B' || letter == 'I') {
        fact.kind = letter == 'B' ? FactKind::SpanBegin : FactKind::Instant;
        fact.other = *pid;
        fact.setRole(roleOfMarker(rest));
        fact.subjectName = names.intern(rest);
        return true;
    }
    fact.subject = *pid;
    if (letter != 'N')
        return letter == 'C' ? readCounter(rest, names, fact) : readAsync(letter, rest, names, fact);
    if (!contains(rest, "|"))
        return false;
    fact.kind = FactKind::AsyncInstant;
    fact.otherName = names.intern(takeUntil(rest, '|'));
    fact.subjectName = names.intern(rest);
    return true;
}

} // namespace

void readMarker(std::string_view text, Writer writer, StringCache& names, Fact& fact,
                Diagnostics& diagnostics) {
    text = trimmedEnd(untilNul(text));
    if (text == "E") {
        fact.kind = FactKind::SpanEnd;
        return;
    }
    if (text.size() >= 2 && text[1] == '|' && contains(markerLetters, text.substr(0, 1))) {
        if (readFields(text[0], text.substr(2), names, fact))
            return;
        diagnostics.add(Problem::MalformedMarker);
    } else if (writer == Writer::Kernel) {
        return;
    }
    fact.kind = FactKind::Instant;
    fact.subjectName = names.intern(text);
}

std::optional<InjectedEvent> InjectedEvent::parse(std::string_view text) {
    InjectedEvent event;
    std::string_view rest = text;
    if (const std::string_view name = takeUntil(rest, ':'); isIdentifier(name)) {
        event.name = name;
        text = rest;
    }
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        const std::string_view word = takeUntil(text, ' ');
        std::string_view value = word;
        const std::string_view key = takeUntil(value, '=');
        if (key.size() < word.size() && isIdentifier(key)) {
            if (!event.fields.empty() && event.fields.back().second.ends_with(',')) // it parts the pairs
                event.fields.back().second.remove_suffix(1);
            event.fields.emplace_back(key, value);
        } else if (event.fields.empty()) { // prose, which is no event of its own
            event.name = {};
        } else { // a value with spaces in it
            std::string_view& previous = event.fields.back().second;
            previous = {previous.data(), word.data() + word.size()};
        }
    }
    return event.fields.empty() ? std::nullopt : std::optional(std::move(event));
}

} // namespace wakeline
