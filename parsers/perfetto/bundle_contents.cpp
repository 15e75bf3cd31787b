#include "parsers/perfetto/bundle_contents.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"
#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/varint_column.h"

#include <span>
#include <utility>

namespace wakeline::perfetto {
namespace {

/// From FtraceClock. The kernel's own clocks get numbers that Perfetto's cannot have.
ClockId clockOfBundle(std::uint32_t ftraceClock) {
    constexpr std::uint32_t monoRaw = 4;
    return ftraceClock == 0         ? bootClock
           : ftraceClock == monoRaw ? rawMonotonicClock
                                    : ClockId{ftraceClock} << 32;
}

Timestamp limited(std::uint64_t time) {
    return static_cast<Timestamp>(std::min<std::uint64_t>(time, timeLimit));
}

} // namespace

void BundleContents::Column::append(std::string_view more) {
    if (joined.empty())
        joined = bytes;
    joined.resize(bytes.size());
    joined.append(more).append(columnPadding, '\0');
    bytes = {joined.data(), joined.size() - columnPadding};
}

void BundleContents::clear() {
    plain.clear();
    switches.clear();
    wakings.clear();
    comms.assign(1, {});
    doubts.clear();
}

inline void BundleContents::noteTime(Timestamp time, Timestamp previous) {
    header_.times = {std::min(header_.times.start, time), std::max(header_.times.end, time)};
    header_.stepsBack += time < previous ? 1U : 0U;
}

bool BundleContents::addPlain(std::string_view event) {
    PlainEvent result;
    bool hasTime = false;
    Fields fields(event);
    while (fields.next()) {
        switch (fields.key()) {
        case numberKey(1):
            result.time =
                fields.number() <= timeLimit ? fields.int64() : clampedTime(fields.number(), *diagnostics_);
            hasTime = true;
            break;
        case numberKey(2): result.tid = fields.int32(); break;
        case numberKey(5): result.flags = fields.number() & 0xffff; break;
        default:
            if (fields.isBytes()) {
                result.number = fields.field();
                result.payload = fields.bytes();
            }
        }
    }
    if (fields.isBroken() || !hasTime)
        return false;
    result.interned = options_.interned;
    if (std::exchange(skippedPlain_, false))
        doubts.push_back({std::min(latestPlain_ + 1, result.time), result.time});
    noteTime(result.time, std::exchange(latestPlain_, result.time));
    plain.push_back(result);
    ++header_.eventCount;
    return true;
}

bool BundleContents::collectColumns(std::string_view compact) {
    Fields fields(compact);
    while (fields.nextOrPart()) {
        if (fields.key() == bytesKey(5)) {
            if (!fields.isBroken())
                comms.push_back(untilNul(fields.bytes()));
        } else if (fields.field() < columns_.size()) {
            Column& column = columns_[fields.field()];
            std::array<char, protozero::max_varint_length> one{};
            if (!fields.isBytes())
                column.append(
                    {one.data(), one.data() + protozero::add_varint_to_buffer(one.data(), fields.number())});
            else if (column.bytes.empty())
                column.bytes = fields.bytes();
            else
                column.append(fields.bytes());
        }
    }
    return !fields.isBroken();
}

/// Returns the time of the last event.
Timestamp BundleContents::readGroup(const GroupLayout& layout, std::size_t count,
                                    std::vector<CompactEvent>& events) {
    VarintCursor times(columns_[layout.time].bytes);
    VarintCursor pids(columns_[layout.pid].bytes);
    VarintCursor priorities(columns_[layout.priority].bytes);
    VarintCursor names(columns_[layout.comm].bytes);
    VarintCursor details(columns_[layout.stateOrTarget].bytes);
    events.resize(events.size() + count);
    const std::span<CompactEvent> added = std::span(events).last(count);
    const std::size_t commCount = comms.size() - firstComm_;
    std::uint64_t nameless = 0;
    std::uint64_t sum = 0;
    std::uint64_t allTimeBits = 0;
    for (CompactEvent& event : added) {
        const std::uint64_t delta = times.take();
        sum += delta;
        allTimeBits |= sum | delta;
        event.time = static_cast<Timestamp>(sum);
        event.pid = pids.take();
        event.priority = priorities.takeSmall();
        event.stateOrTarget = details.takeSmall();
        if (const std::uint64_t name = names.takeSmall(); name < commCount) [[likely]]
            event.comm = firstComm_ + name;
        else
            ++nameless;
    }
    diagnostics_->add(problems::badNameIndex, options_.isCut ? 0 : nameless);

    VarintCursor flags(columns_[layout.flags].bytes);
    for (CompactEvent& event : added.first(std::min(count, columns_[layout.flags].count)))
        event.flags = flags.takeSmall();

    if (allTimeBits <= timeLimit) { // then no delta is negative
        noteTime(added.front().time, 0);
        noteTime(added.back().time, 0);
        return added.back().time;
    }
    Timestamp previous = 0;
    for (CompactEvent& event : added) {
        event.time = clampedTime(static_cast<std::uint64_t>(event.time), *diagnostics_);
        noteTime(event.time, std::exchange(previous, event.time));
    }
    return previous;
}

/// Adds only the last event. Returns false, and does nothing, if the times are unusual.
bool BundleContents::outlineGroup(const GroupLayout& layout, std::vector<CompactEvent>& events) {
    const std::string_view times = columns_[layout.time].bytes;
    const std::uint64_t first = VarintCursor(times).take();
    const std::optional<std::uint64_t> last = sumOfDeltas(times);
    if (!last || *last < first || *last > timeLimit)
        return false;
    noteTime(static_cast<Timestamp>(first), 0);
    noteTime(static_cast<Timestamp>(*last), 0);
    const auto lastOf = [&](std::size_t column) {
        return VarintCursor(lastVarint(columns_[column].bytes)).take();
    };
    CompactEvent& event = events.emplace_back();
    event.time = static_cast<Timestamp>(*last);
    event.pid = lastOf(layout.pid);
    event.priority = lastOf(layout.priority);
    if (const std::uint64_t name = lastOf(layout.comm); name < comms.size() - firstComm_)
        event.comm = firstComm_ + name;
    return true;
}

void BundleContents::addGroup(const GroupLayout& layout, std::vector<CompactEvent>& events) {
    const std::array required{layout.time, layout.pid, layout.priority, layout.comm, layout.stateOrTarget};
    std::size_t count = columns_[layout.time].count;
    for (const std::size_t field : required)
        count = std::min(count, columns_[field].count);
    const bool isUnequal = std::ranges::any_of(required, [&](std::size_t field) {
        const Column& column = columns_[field];
        return column.count != count || (!column.bytes.empty() && !endsVarint(column.bytes.back()));
    });
    const std::size_t flagCount = columns_[layout.flags].count; // older recorders write none
    if ((isUnequal || (flagCount != 0 && flagCount != count)) && !options_.isCut)
        diagnostics_->add(problems::unequalArrays);

    header_.eventCount += count;
    Timestamp last = -1;
    if (count != 0 && (isUnequal || !options_.onlyOutline || !outlineGroup(layout, events)))
        last = readGroup(layout, count, events);
    if (isUnequal)
        doubtFrom(last + 1);
}

BundleHeader BundleContents::add(std::string_view bundle, Options options, Diagnostics& diagnostics) {
    options_ = options;
    diagnostics_ = &diagnostics;
    header_ = {};
    for (Column& column : columns_) {
        column.bytes = {};
        column.joined.clear();
    }
    latestPlain_ = 0;
    skippedPlain_ = false;
    firstDoubt_.reset();
    firstComm_ = comms.size();
    bool isDamaged = false;
    bool breaksOff = options.isCut;

    Fields fields(bundle);
    while (fields.nextOrPart()) {
        switch (fields.key()) {
        case numberKey(1): header_.cpu = fields.number(); break;
        case bytesKey(2):
            if (!fields.isBroken() && !addPlain(fields.bytes()))
                isDamaged = skippedPlain_ = true;
            break;
        case numberKey(3): header_.followsLoss = fields.number() != 0; break;
        case bytesKey(4): breaksOff = !collectColumns(fields.bytes()) || breaksOff; break;
        case numberKey(5): header_.clock = clockOfBundle(fields.int32()); break;
        case numberKey(6): header_.ownTime = limited(fields.number()); break;
        case numberKey(7): header_.bootTime = limited(fields.number()); break;
        case bytesKey(8):
            diagnostics.add(problems::recorderError);
            doubtFrom(limited(numberIn(fields.bytes(), 1, timeLimit)));
            break;
        case numberKey(9):
        case numberKey(10): header_.previousEnd = limited(fields.number()); break;
        case bytesKey(11): header_.descriptors.push_back(fields.bytes()); break;
        default: break;
        }
    }
    for (Column& column : columns_)
        column.count = countVarints(column.bytes);
    addGroup({1, 3, 4, 6, 2, 0}, switches);
    addGroup({7, 8, 10, 11, 9, 12}, wakings);

    breaksOff = breaksOff || fields.isBroken();
    if (isDamaged || (breaksOff && !options.isCut))
        diagnostics.add(problems::damagedPacket);
    if (breaksOff || skippedPlain_)
        doubtFrom(breaksOff && options.expectsCompact ? 0 : latestPlain_ + 1);
    if (const Timestamp after = header_.times.end + 1; firstDoubt_) {
        doubts.push_back({std::min(*firstDoubt_, after), header_.times.end});
        doubts.push_back({after, header_.times.end});
    }
    return std::move(header_);
}

} // namespace wakeline::perfetto
