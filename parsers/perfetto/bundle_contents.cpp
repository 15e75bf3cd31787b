#include "parsers/perfetto/bundle_contents.h"

#include "model/text.h"
#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/wire.h"

#include <span>
#include <utility>

namespace wakeline::perfetto {
namespace {

constexpr bool endsVarint(char byte) {
    return (byte & 0x80) == 0;
}

std::size_t countVarints(std::string_view bytes) {
    std::uint32_t count = 0; // narrow, so that the loop vectorises well
    for (const char byte : bytes)
        count += endsVarint(byte) ? 1U : 0U;
    return count;
}

std::string_view firstVarints(std::string_view bytes, std::size_t count) {
    std::size_t size = 0;
    for (; count != 0; ++size)
        count -= endsVarint(bytes[size]) ? 1U : 0U;
    return bytes.substr(0, size);
}

std::string_view lastVarint(std::string_view bytes) {
    std::size_t start = bytes.size() - 1;
    while (start > 0 && !endsVarint(bytes[start - 1]))
        --start;
    return bytes.substr(start);
}

/// `bytes` must be exactly one varint for each event. Their lengths vary at random, so this has no branch on
/// them, unlike protozero's decoder: it stores after every byte, and moves on after a last one.
template <typename Number>
void readColumn(std::string_view bytes, std::span<CompactEvent> events, Number CompactEvent::*member) {
    CompactEvent* event = events.data();
    if (bytes.size() == events.size()) {
        for (const char byte : bytes)
            (event++)->*member = static_cast<unsigned char>(byte);
        return;
    }
    std::uint64_t value = 0;
    std::uint64_t shift = 0;
    for (const char byte : bytes) {
        const std::uint64_t goesOn = endsVarint(byte) ? 0 : ~std::uint64_t{0};
        value |= static_cast<std::uint64_t>(byte & 0x7f) << (shift & 63);
        event->*member = static_cast<Number>(value);
        event += endsVarint(byte) ? 1 : 0;
        value &= goesOn;
        shift = (shift + 7) & goesOn;
    }
}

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
    bytes = joined += more;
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

void BundleContents::addGroup(const GroupLayout& layout, std::size_t firstComm,
                              std::vector<CompactEvent>& events) {
    const std::array required{layout.time, layout.pid, layout.priority, layout.comm, layout.stateOrTarget};
    std::array<std::size_t, required.size()> counts{};
    for (std::size_t at = 0; at < required.size(); ++at)
        counts[at] = countVarints(columns_[required[at]].bytes);
    const std::size_t count = std::ranges::min(counts);
    bool isUnequal = false;
    for (std::size_t at = 0; at < required.size(); ++at) {
        std::string_view& bytes = columns_[required[at]].bytes;
        if (counts[at] != count || (!bytes.empty() && !endsVarint(bytes.back()))) {
            isUnequal = true;
            bytes = firstVarints(bytes, count);
        }
    }
    const std::size_t flagCount = countVarints(columns_[layout.flags].bytes); // older recorders write none
    if ((isUnequal || (flagCount != 0 && flagCount != count)) && !options_.isCut)
        diagnostics_->add(problems::unequalArrays);

    events.resize(events.size() + count);
    const std::span<CompactEvent> added = std::span(events).last(count);
    readColumn(columns_[layout.time].bytes, added, &CompactEvent::time);
    std::uint64_t sum = 0;
    Timestamp previous = 0;
    for (CompactEvent& event : added) {
        sum += static_cast<std::uint64_t>(event.time);
        event.time = sum <= timeLimit ? static_cast<Timestamp>(sum) : clampedTime(sum, *diagnostics_);
        noteTime(event.time, std::exchange(previous, event.time));
    }
    if (isUnequal)
        doubtFrom(count == 0 ? 0 : previous + 1);
    if (count == 0)
        return;

    const std::span<CompactEvent> wanted = options_.onlyOutline ? added.last(1) : added;
    const auto read = [&](std::size_t column, std::uint32_t CompactEvent::*member) {
        const std::string_view bytes = columns_[column].bytes;
        readColumn(options_.onlyOutline ? lastVarint(bytes) : bytes, wanted, member);
    };
    read(layout.pid, &CompactEvent::pid);
    read(layout.priority, &CompactEvent::priority);
    read(layout.comm, &CompactEvent::comm);
    read(layout.stateOrTarget, &CompactEvent::stateOrTarget);
    if (const std::size_t flagged = std::min(count, flagCount); !options_.onlyOutline)
        readColumn(firstVarints(columns_[layout.flags].bytes, flagged), added.first(flagged),
                   &CompactEvent::flags);
    const std::size_t commCount = comms.size() - firstComm;
    std::uint64_t nameless = 0;
    for (CompactEvent& event : wanted) {
        nameless += event.comm < commCount ? 0U : 1U;
        event.comm = event.comm < commCount ? static_cast<std::uint32_t>(firstComm + event.comm) : 0;
    }
    diagnostics_->add(problems::badNameIndex, options_.isCut ? 0 : nameless);
}

BundleHeader BundleContents::add(std::string_view bundle, Options options, Diagnostics& diagnostics) {
    options_ = options;
    diagnostics_ = &diagnostics;
    header_ = {};
    columns_ = {};
    latestPlain_ = 0;
    skippedPlain_ = false;
    firstDoubt_.reset();
    const std::size_t firstComm = comms.size();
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
    addGroup({1, 3, 4, 6, 2, 0}, firstComm, switches);
    addGroup({7, 8, 10, 11, 9, 12}, firstComm, wakings);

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
