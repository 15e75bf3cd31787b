#include "views/session/typed_time.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

std::optional<Timestamp> typedTime(const Trace& trace, std::string_view text, bool mayBeShort) {
    constexpr std::size_t longestTid = 7;
    text = trimmed(text);
    const auto whole = parseNumber<Timestamp>(text);
    if (whole && text.size() > longestTid && trace.times.contains(*whole))
        return whole;
    const auto argument = TimeArgument::parse(text);
    if (!argument || (whole && text.size() <= longestTid && !mayBeShort))
        return std::nullopt;
    return argument->resolve(trace.clock(), trace.timelineStart());
}

} // namespace

std::optional<TimeRange> typedTimes(const Trace& trace, std::string_view text) {
    for (const std::string_view separator : {" to ", ".."}) {
        if (const std::size_t at = text.find(separator); at != std::string_view::npos) {
            const auto start = typedTime(trace, text.substr(0, at), true);
            const auto end = typedTime(trace, text.substr(at + separator.size()), true);
            return start && end ? std::optional<TimeRange>({std::min(*start, *end), std::max(*start, *end)})
                                : std::nullopt;
        }
    }
    const auto time = typedTime(trace, text, false);
    return time ? std::optional<TimeRange>({*time, *time}) : std::nullopt;
}

void goToTimes(Session& session, TimeRange times) {
    constexpr EventId neighbours = 50;
    const EventTable& events = session.trace().events;
    times = times.clampedTo(session.navigator.bounds());
    if (times.length() != 0) {
        session.selection.setRange(times);
        return session.navigator.zoomAround(times);
    }
    if (events.empty())
        return;
    const Timestamp time = times.start;
    EventId event = std::min(events.firstFrom(time), events.size() - 1);
    if (event > 0 && time - events.time(event - 1) < events.time(event) - time)
        --event;
    const Duration reach =
        std::min(session.navigator.visible().length() / 2,
                 std::max(time - events.time(event - std::min(event, neighbours)),
                          events.time(event + std::min(neighbours, events.size() - 1 - event)) - time));
    session.navigator.jumpTo({time - reach, time + reach});
    session.selection.select(Selection::Item{event, intervalStartedBy(session.trace(), event)});
    session.selection.reveal();
}

} // namespace wakeline
