#include "parsers/perf/record_parser.h"

#include "model/text.h"

namespace wakeline::perf {
namespace {

constexpr Attributes::Instance firstAttribute;

/// The bytes that a sample's counter values take, or more than `tail` has.
std::uint64_t sizeOfCounts(std::uint64_t readFormat, std::string_view tail, ByteOrder order) {
    constexpr std::uint64_t enabledAndRunning = 1 | 2;
    constexpr std::uint64_t idAndLost = 4 | 16;
    constexpr std::uint64_t group = 8;
    const std::uint64_t shared = std::popcount(readFormat & enabledAndRunning);
    const std::uint64_t each = 1 + std::popcount(readFormat & idAndLost);
    if ((readFormat & group) == 0)
        return 8 * (shared + each);
    const std::uint64_t members = tail.size() < 8 ? 0 : order.load<std::uint64_t>(tail.data());
    return 8 * (1 + shared + each * std::min<std::uint64_t>(members, tail.size()));
}

} // namespace

TaskRecord TaskRecord::of(const Record& record, ByteOrder order) {
    const auto tidAt = [&](std::size_t offset) { return loadTid(record.body.data() + offset, order); };
    if (record.header.type == RecordType::Comm)
        return {tidAt(0), tidAt(4), unknownTid, unknownTid, untilNul(record.body.substr(8))};
    return {tidAt(0), tidAt(8), tidAt(4), tidAt(12), {}};
}

inline const Attributes::Instance* RecordParser::instanceOf(std::uint64_t id) {
    CachedId& cached = cachedIds_[id % cachedIds_.size()];
    if (cached.id == id && cached.instance != nullptr) [[likely]]
        return cached.instance;
    if (const auto found = attributes_.byId.find(id); found != attributes_.byId.end()) {
        cached = {id, &found->second};
        return cached.instance;
    }
    return id == 0 || attributes_.all.size() == 1 ? &firstAttribute : nullptr;
}

inline bool RecordParser::parseSampleTail(const Attribute& attribute, std::string_view tail,
                                          Record& record) const {
    if (attribute.has(HasCounts)) [[unlikely]] {
        const std::uint64_t size = sizeOfCounts(attribute.readFormat, tail, order_);
        if (size > tail.size())
            return false;
        tail.remove_prefix(size);
    }
    if (attribute.has(HasCallChain)) {
        if (tail.size() < 8 || order_.load<std::uint64_t>(tail.data()) > tail.size() / 8 - 1)
            return false;
        record.callChain = tail.substr(8, 8 * order_.load<std::uint64_t>(tail.data()));
        tail.remove_prefix(8 + record.callChain.size());
    }
    if (attribute.has(HasRaw)) {
        if (tail.size() < 4 || order_.load<std::uint32_t>(tail.data()) > tail.size() - 4)
            return false;
        record.body = {tail.data() + 4, order_.load<std::uint32_t>(tail.data())};
    }
    return true;
}

bool RecordParser::checkBody(Record& record) const {
    switch (record.header.type) {
    case RecordType::Switch: return true;
    case RecordType::Lost: return record.body.size() >= 16;
    case RecordType::Fork:
    case RecordType::Exit:
        if (record.body.size() < 24)
            return false;
        if (attributes_.all[record.attribute].inTrailer.time == 0)
            record.rawTime = order_.load<std::uint64_t>(record.body.data() + 16);
        return true;
    default: return record.body.size() >= 8;
    }
}

bool RecordParser::parse(RecordHeader header, std::string_view bytes, Record& record) {
    if (attributes_.all.empty())
        return false;
    const bool isSample = header.type == RecordType::Sample;
    const auto placesOf = [&](const Attribute& one) -> const FieldPlaces& {
        return isSample ? one.inSample : one.inTrailer;
    };
    const auto at = [&](std::size_t place) {
        return bytes.data() + (isSample ? place : bytes.size() - place);
    };

    // Attributes may differ in their fields, but perf sees to it that all have the id in one place.
    const std::size_t idPlace = placesOf(attributes_.all.front()).id;
    if (bytes.size() < idPlace + 8)
        return false;
    const Instance* instance = instanceOf(idPlace == 0 ? 0 : order_.load<std::uint64_t>(at(idPlace)));
    if (instance == nullptr)
        return false;
    const Attribute& attribute = attributes_.all[instance->attribute];
    const FieldPlaces& places = placesOf(attribute);
    if (bytes.size() < places.size)
        return false;

    record = {};
    record.header = header;
    record.attribute = instance->attribute;
    record.cpu = places.cpu != 0 ? order_.load<std::uint32_t>(at(places.cpu)) : instance->cpu;
    if (places.time != 0) {
        const auto time = order_.load<std::uint64_t>(at(places.time));
        record.rawTime = time == ~std::uint64_t{0} ? 0 : time;
    }
    if (places.tid != 0) {
        record.pid = loadTid(at(places.tid), order_);
        record.tid = loadTid(at(places.tid) + 4, order_);
    }
    if (record.cpu >= maxCpus && record.cpu != noCpu)
        return false;
    if (isSample)
        return parseSampleTail(attribute, bytes.substr(places.size), record);
    record.body = bytes.substr(RecordHeader::ownSize, bytes.size() - places.size);
    return checkBody(record);
}

} // namespace wakeline::perf
