#include "parsers/perf/record_parser.h"

#include "model/base/text.h"

namespace wakeline::perf {
namespace {

constexpr Attributes::Instance firstAttribute;

} // namespace

const Attributes::Instance* RecordParser::lookUp(std::uint64_t id) {
    const auto found = attributes_.byId.find(id);
    if (found == attributes_.byId.end())
        return id == 0 || attributes_.all.size() == 1 ? &firstAttribute : nullptr;
    cachedIds_[id % cachedIds_.size()] = {id, &found->second};
    return &found->second;
}

std::uint64_t RecordParser::sizeOfCounts(std::uint64_t readFormat, std::string_view tail) const {
    constexpr std::uint64_t enabledAndRunning = 1 | 2;
    constexpr std::uint64_t idAndLost = 4 | 16;
    constexpr std::uint64_t group = 8;
    const std::uint64_t shared = std::popcount(readFormat & enabledAndRunning);
    const std::uint64_t each = 1 + std::popcount(readFormat & idAndLost);
    if ((readFormat & group) == 0)
        return 8 * (shared + each);
    const std::uint64_t members = tail.size() < 8 ? 0 : order_.load<std::uint64_t>(tail.data());
    return 8 * (1 + shared + each * std::min<std::uint64_t>(members, tail.size()));
}

TaskRecord TaskRecord::of(const Record& record, ByteOrder order) {
    const auto tidAt = [&](std::size_t offset) { return loadTid(record.body.data() + offset, order); };
    if (record.header.type == RecordType::Comm)
        return {tidAt(0), tidAt(4), unknownTid, unknownTid, untilNul(record.body.substr(8))};
    return {tidAt(0), tidAt(8), tidAt(4), tidAt(12), {}};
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

} // namespace wakeline::perf
