#include "parsers/perfetto/track_event_text.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace wakeline::perfetto {
namespace {

constexpr std::array trackFieldNames{"type", "name", "category", "track", "value", "args"};
/// Interned strings can make a small event into a huge text.
constexpr std::size_t longestTrackText = 1 << 20;

/// A DebugAnnotation as `name=value`, or as the value alone if it has no name.
void appendAnnotation(std::string_view annotation, const Interned& interned, int depth, std::string& out) {
    constexpr int deepest = 16;
    if (depth == deepest) {
        out += "...";
        return;
    }
    std::string_view name = bytesIn(annotation, 10);
    if (name.empty())
        name = interned.find(InternedKind::AnnotationName, numberIn(annotation, 1));
    out.append(name).append(name.empty() ? "" : "=");
    std::string_view closing;
    for (Fields fields(annotation); fields.next() && out.size() < longestTrackText;) {
        switch (fields.key()) {
        case numberKey(2): out += fields.number() != 0 ? "true" : "false"; break;
        case numberKey(3): appendNumber(out, fields.number()); break;
        case numberKey(4): appendNumber(out, fields.int64()); break;
        case doubleKey(5): out += fmt::format("{}", std::bit_cast<double>(fields.number())); break;
        case bytesKey(6):
        case bytesKey(9): out += fields.bytes(); break;
        case numberKey(7): appendNumber(out += "0x", fields.number(), 16); break;
        case numberKey(17): out += interned.find(InternedKind::AnnotationText, fields.number()); break;
        case bytesKey(11):
        case bytesKey(12):
            out += !closing.empty() ? ',' : fields.field() == 11 ? '{' : '[';
            closing = fields.field() == 11 ? "}" : "]";
            appendAnnotation(fields.bytes(), interned, depth + 1, out);
            break;
        default: break;
        }
    }
    out += closing;
}

} // namespace

std::vector<std::string> trackEventFieldNames() {
    return {trackFieldNames.begin(), trackFieldNames.end()};
}

std::vector<FieldValue> trackEventFields(const TrackEvents& events, const TrackRecord& record,
                                         std::string_view event) {
    constexpr std::array actions{"other", "begin", "end", "instant", "counter", "flow", "flow_end"};
    std::string categories;
    std::string arguments;
    const auto addCategory = [&](std::string_view category) {
        if (categories.size() < longestTrackText)
            categories.append(categories.empty() ? "" : ",").append(category);
    };
    for (Fields fields(event); fields.next();) {
        if (fields.key() == bytesKey(22))
            addCategory(fields.bytes());
        else if (fields.field() == 3)
            fields.forEachNumber(
                [&](std::uint64_t id) { addCategory(record.interned->find(InternedKind::Category, id)); });
        else if (fields.key() == bytesKey(4) && arguments.size() < longestTrackText)
            appendAnnotation(fields.bytes(), *record.interned, 0, arguments += arguments.empty() ? "" : " ");
    }
    std::string value;
    if (record.action == TrackAction::Counter)
        value = record.isReal ? fmt::format("{}", std::bit_cast<double>(record.value))
                              : std::to_string(record.value);
    if (record.action == TrackAction::Flow || record.action == TrackAction::FlowEnd)
        value = std::to_string(static_cast<std::uint64_t>(record.value));
    const bool isNumber = !value.empty() && isDigit(value.back());
    return {{trackFieldNames[0], actions[static_cast<std::size_t>(record.action)]},
            {trackFieldNames[1], std::string(events.nameOf(record))},
            {trackFieldNames[2], std::move(categories)},
            {trackFieldNames[3], events.trackOf(record).name},
            {trackFieldNames[4], std::move(value), isNumber},
            {trackFieldNames[5], std::move(arguments)}};
}

void appendTrackEventText(const std::vector<FieldValue>& fields, std::string& out) {
    for (const FieldValue& field : fields) {
        if (field.text.empty())
            continue;
        out += &field == &fields.front() ? "" : " ";
        if (&field != &fields.back()) // the arguments have names of their own
            out.append(field.name).append("=");
        out += field.text;
    }
}

} // namespace wakeline::perfetto
