#include "parsers/perf/perf.h"

#include "parsers/perf/cut_writer.h"
#include "parsers/perf/event_decoder.h"
#include "parsers/perf/event_reader.h"

namespace wakeline::perf {
namespace {

class Source final : public TraceSource {
public:
    Source(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Job& job)
        : recording_(std::move(file), mostBytes, job) {}

    [[nodiscard]] const SourceInfo& info() const override { return recording_.info; }
    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return std::make_unique<EventDecoder>(recording_, dictionaries);
    }
    [[nodiscard]] std::unique_ptr<RecordReader> makeReader() const override {
        return std::make_unique<EventReader>(recording_);
    }

    [[nodiscard]] std::vector<TypeId> types() const override {
        std::vector<TypeId> ids = recording_.catalog.ids();
        for (const auto& [id, type] : recording_.ownTypes) {
            if (!type.isFallback)
                ids.push_back(id);
        }
        return ids;
    }
    [[nodiscard]] std::string typeName(TypeId id) const override {
        if (const ftrace::EventType* type = recording_.catalog.find(id))
            return type->name();
        const auto own = recording_.ownTypes.find(id);
        return own != recording_.ownTypes.end() ? own->second.name : std::string();
    }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId id) const override {
        if (const auto own = recording_.ownTypes.find(id); own != recording_.ownTypes.end())
            return ownFieldNames(own->second, recording_.header.attributes);
        return recording_.catalog.fieldNames(id);
    }
    [[nodiscard]] FieldKind fieldKind(TypeId id, std::size_t index) const override {
        if (const ftrace::EventType* type = recording_.catalog.find(id))
            return type->fieldKind(index);
        return kindOfOwnField(fieldNames(id).at(index));
    }
    void writeCut(const Cut& cut, Job& job) const override { perf::writeCut(recording_, cut, job); }
    [[nodiscard]] bool carriesMessage(TypeId id) const override {
        return recording_.catalog.carriesMessage(id);
    }
    [[nodiscard]] StackRole stackRole(TypeId id) const override { return recording_.stackRole(id); }

private:
    Recording recording_;
};

} // namespace

bool recognises(std::string_view head) {
    return head.starts_with(littleEndianMagic) || head.starts_with(bigEndianMagic) ||
           head.starts_with(version1Magic);
}

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Job& job) {
    // perf writes megabytes of one CPU before it turns to the next, and scanning them is quick.
    constexpr std::uint64_t roomForAllCpus = 8;
    return std::make_shared<Source>(std::move(file), std::max(mostBytes, mostBytes * roomForAllCpus), job);
}

} // namespace wakeline::perf
