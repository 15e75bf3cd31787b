#include "views/panels/event_rows.h"

#include "views/wording.h"

namespace wakeline {

EventRows::Row EventRows::rowOf(EventId event) const {
    return event + (std::ranges::upper_bound(trace_.gaps, event, {}, &Gap::nextEvent) - trace_.gaps.begin());
}

EventRows::Content EventRows::at(Row row) const {
    const auto rowOfGap = [&](const Gap& gap) { return gap.nextEvent + (&gap - trace_.gaps.data()); };
    const auto gap = std::ranges::lower_bound(trace_.gaps, row, {}, rowOfGap);
    if (gap != trace_.gaps.end() && rowOfGap(*gap) == row)
        return {&*gap, 0};
    return {nullptr, static_cast<EventId>(row - (gap - trace_.gaps.begin()))};
}

std::string EventRows::text(Row row, Column column, RecordReader* reader) const {
    const auto [gap, event] = at(row);
    const Origin origin = gap != nullptr ? gap->origin : trace_.origin(event);
    std::string text;
    switch (column) {
    case Index: return gap != nullptr ? "" : std::to_string(event);
    case Time: return trace_.clock().time(gap != nullptr ? gap->times.end : trace_.events.time(event));
    case Cpu: return origin.cpu == noCpu ? "" : std::to_string(origin.cpu);
    case Thread: return gap != nullptr ? "" : threadLabel(trace_, trace_.emitter(event), event).toStdString();
    case Instance: return trace_.info().buffers[origin.buffer];
    case Name: return gap != nullptr ? "(gap)" : trace_.source->typeName(trace_.events.type(event));
    case Details:
        if (gap != nullptr)
            return describe(trace_, *gap).title.toStdString() + " since " +
                   trace_.clock().timeWithUnit(gap->times.start);
        if (reader != nullptr)
            reader->appendText(trace_.events.address(event), text);
    }
    return text;
}

} // namespace wakeline
