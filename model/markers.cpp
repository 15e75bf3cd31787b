#include "model/markers.h"

#include "model/text.h"

namespace wakeline {
namespace {

bool isIdentifier(std::string_view word) {
    return !word.empty() && !isDigit(word.front()) && std::ranges::all_of(word, isWordCharacter);
}

} // namespace

void readSpanMarker(std::string_view text, StringCache& names, Fact& fact, Diagnostics& diagnostics) {
    text = trimmedEnd(text);
    if (text == "E" || text.starts_with("E|")) {
        takeUntil(text, '|');
        fact.kind = FactKind::SpanEnd;
        fact.other = parseNumber<Tid>(takeUntil(text, '|')).value_or(unknownTid);
    } else if (text.starts_with("B|")) {
        text.remove_prefix(2);
        const bool hasName = contains(text, "|");
        const auto pid = parseNumber<Tid>(takeUntil(text, '|'));
        if (!pid || !hasName) {
            diagnostics.add(Problem::MalformedMarker);
            return;
        }
        fact.kind = FactKind::SpanBegin;
        fact.other = *pid;
        fact.subjectName = names.intern(text);
    }
}

std::optional<InjectedEvent> InjectedEvent::parse(std::string_view text) {
    InjectedEvent event;
    event.name = takeUntil(text, ':');
    if (!isIdentifier(event.name))
        return std::nullopt;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        const std::string_view word = takeUntil(text, ' ');
        std::string_view value = word;
        const std::string_view key = takeUntil(value, '=');
        if (key.size() < word.size() && isIdentifier(key)) {
            event.fields.emplace_back(key, value);
        } else if (event.fields.empty()) {
            return std::nullopt;
        } else { // a value with spaces in it
            std::string_view& previous = event.fields.back().second;
            previous = {previous.data(), word.data() + word.size()};
        }
    }
    return event.fields.empty() ? std::nullopt : std::optional(std::move(event));
}

} // namespace wakeline
