#include "parsers/perf/attributes.h"

#include "model/base/job.h"
#include "parsers/perf/record_header.h"

#include <fmt/core.h>

#include <array>

namespace wakeline::perf {
namespace {

struct PlacedField {
    SampleField field;
    std::uint8_t FieldPlaces::*place;
};

/// Gives the fields that are present one place after another.
FieldPlaces placeFields(const Attribute& attribute, std::initializer_list<PlacedField> fields) {
    FieldPlaces places;
    places.size = RecordHeader::ownSize;
    for (const PlacedField& one : fields) {
        if (!attribute.has(one.field))
            continue;
        if (one.place != nullptr && places.*one.place == 0)
            places.*one.place = places.size;
        places.size += 8;
    }
    return places;
}

} // namespace

Attribute Attribute::parse(std::string_view bytes, ByteOrder order) {
    constexpr std::size_t clockOffset = 92;
    constexpr unsigned sampleIdAllFlag = 18;
    constexpr unsigned useClockIdFlag = 25;
    constexpr unsigned writeBackwardFlag = 27;
    const auto flags = order.load<std::uint64_t>(bytes.data() + 40);
    const auto isSet = [&](unsigned flag) {
        return (flags >> (order.isBigEndian ? 63 - flag : flag) & 1) != 0;
    };

    Attribute attribute;
    attribute.type = order.load<std::uint32_t>(bytes.data());
    attribute.config = order.load<std::uint64_t>(bytes.data() + 8);
    attribute.sampleType = order.load<std::uint64_t>(bytes.data() + 24);
    attribute.readFormat = order.load<std::uint64_t>(bytes.data() + 32);
    attribute.isWrittenBackward = isSet(writeBackwardFlag);
    if (isSet(useClockIdFlag) && bytes.size() >= clockOffset + 4)
        attribute.clockId = static_cast<std::int32_t>(order.load<std::uint32_t>(bytes.data() + clockOffset));

    using P = FieldPlaces;
    attribute.inSample = placeFields(attribute, {{HasIdentifier, &P::id},
                                                 {HasIp, &P::ip},
                                                 {HasTid, &P::tid},
                                                 {HasTime, &P::time},
                                                 {HasAddress, &P::address},
                                                 {HasId, &P::id},
                                                 {HasStreamId, nullptr},
                                                 {HasCpu, &P::cpu},
                                                 {HasPeriod, &P::period}});
    attribute.inTrailer = !isSet(sampleIdAllFlag) ? placeFields(attribute, {})
                                                  : placeFields(attribute, {{HasIdentifier, &P::id},
                                                                            {HasCpu, &P::cpu},
                                                                            {HasStreamId, nullptr},
                                                                            {HasId, &P::id},
                                                                            {HasTime, &P::time},
                                                                            {HasTid, &P::tid}});
    return attribute;
}

std::string Attribute::displayName() const {
    constexpr std::array hardware{"cycles",       "instructions",        "cache-references",
                                  "cache-misses", "branch-instructions", "branch-misses"};
    constexpr std::array software{"cpu-clock",      "task-clock",   "page-faults", "context-switches",
                                  "cpu-migrations", "minor-faults", "major-faults"};
    if (!name.empty())
        return name;
    if (type == 0 && config < hardware.size())
        return hardware[config];
    if (type == 1 && config < software.size())
        return software[config];
    return isTracepoint() ? fmt::format("unknown_{}", config) : fmt::format("event_{}_{:#x}", type, config);
}

void Attributes::add(Attribute attribute, std::string_view ids, ByteOrder order) {
    idCount_ += ids.size() / 8;
    if (all.size() == mostAttributes || idCount_ > mostIds)
        throw Error("it describes more than 32,768 kinds of event or 8,388,608 event ids");
    for (; ids.size() >= 8; ids.remove_prefix(8))
        byId[order.load<std::uint64_t>(ids.data())].attribute = static_cast<std::uint32_t>(all.size());
    all.push_back(std::move(attribute));
}

void Attributes::addIds(std::string_view body, ByteOrder order) {
    constexpr std::size_t entrySize = 16;
    for (std::size_t at = 8; at + entrySize <= body.size() && byId.size() < mostIds; at += entrySize) {
        const auto attribute = order.load<std::uint64_t>(body.data() + at);
        if (const auto id = order.load<std::uint64_t>(body.data() + at + 8);
            id != 0 && attribute < all.size())
            byId.try_emplace(id, Instance{static_cast<std::uint32_t>(attribute)});
    }
}

void Attributes::readIdIndex(std::string_view body, ByteOrder order) {
    constexpr std::size_t entrySize = 32;
    if (body.size() < 8)
        return;
    const std::uint64_t count =
        std::min<std::uint64_t>(order.load<std::uint64_t>(body.data()), (body.size() - 8) / entrySize);
    for (std::size_t index = 0; index < count; ++index) {
        const char* entry = body.data() + 8 + index * entrySize;
        const auto cpu = order.load<std::uint64_t>(entry + 16);
        if (const auto found = byId.find(order.load<std::uint64_t>(entry));
            found != byId.end() && cpu < maxCpus)
            found->second.cpu = static_cast<std::uint32_t>(cpu);
    }
}

} // namespace wakeline::perf
