#include "parsers/lldb/lldb.h"

#include "parsers/common/field_values.h"
#include "parsers/common/refusals.h"
#include "parsers/lldb/bundle.h"
#include "parsers/lldb/json_outline.h"
#include "parsers/perf/switch_facts.h"

namespace wakeline::lldb {
namespace {

/// A locator is an index among a timeline's events of that type.
enum Type : std::uint8_t { SwitchType, BlockType };

class Decoder final : public ChunkDecoder {
public:
    Decoder(const Bundle& bundle, Dictionaries& dictionaries)
        : bundle_(bundle), switches_(dictionaries), blockName_(dictionaries.names.intern("PSB block").id),
          strayTrack_(dictionaries.names.intern("Unattributed PSB blocks").id) {}

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override {
        const std::vector<SwitchRecord>& records = bundle_.timelines[stream].switches.records;
        const std::vector<PlacedBlock>& blocks = bundle_.timelines[stream].blocks;
        const auto origin = static_cast<OriginId>(stream);
        const std::size_t first = chunk * Bundle::chunkSize;
        auto block = std::ranges::lower_bound(blocks, first, {}, &PlacedBlock::nextRecord);
        for (std::size_t index = first; index < first + Bundle::chunkSize; ++index) {
            for (; block != blocks.end() && block->nextRecord == index; ++block)
                out.events.push_back({block->time, static_cast<std::uint32_t>(block - blocks.begin()),
                                      block->tid, BlockType, origin, 0, factOf(*block)});
            if (index == records.size()) {
                out.lostAfter = bundle_.timelines[stream].switches.lostAtEnd;
                return;
            }
            const SwitchRecord& record = records[index];
            out.events.push_back({record.time, static_cast<std::uint32_t>(index), record.tid, SwitchType,
                                  origin, record.lostBefore, switches_.of(record.header, record.tid)});
        }
    }

private:
    [[nodiscard]] Fact factOf(const PlacedBlock& block) const {
        if (block.tid == unknownTid)
            return {.kind = FactKind::AsyncInstant, .subjectName = blockName_, .otherName = strayTrack_};
        return {.kind = FactKind::Instant, .subjectName = blockName_, .other = block.pid};
    }

    const Bundle& bundle_;
    perf::SwitchFacts switches_;
    NameId blockName_;
    NameId strayTrack_;
};

std::vector<FieldValue> fieldsOf(const SwitchRecord& record) {
    return {{"direction", record.header.isSwitchOut() ? "out" : "in"},
            numberField("preempted", int{record.header.isPreemption()}),
            numberField("pid", record.pid),
            numberField("next_prev_pid", record.otherPid),
            numberField("next_prev_tid", record.otherTid)};
}

std::vector<FieldValue> fieldsOf(const PsbBlock& block) {
    return {numberField("offset", block.offset), numberField("size", block.size),
            numberField("tsc", block.tsc.value_or(0))};
}

class Reader final : public RecordReader {
public:
    explicit Reader(const Bundle& bundle) : bundle_(bundle) {}

    void appendText(RecordAddress record, std::string& out) override { appendFields(fields(record), out); }
    std::vector<FieldValue> fields(RecordAddress record) override {
        const Timeline& timeline = bundle_.timelines[record.origin];
        return record.type == SwitchType ? fieldsOf(timeline.switches.records[record.locator])
                                         : fieldsOf(timeline.blocks[record.locator].block);
    }
    std::vector<FieldValue> commonFields(RecordAddress /*record*/) override { return {}; }
    std::string message(RecordAddress /*record*/) override { return {}; }

private:
    const Bundle& bundle_;
};

class Source final : public TraceSource {
public:
    explicit Source(Bundle bundle) : bundle_(std::move(bundle)) {}

    [[nodiscard]] const SourceInfo& info() const override { return bundle_.info; }
    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return std::make_unique<Decoder>(bundle_, dictionaries);
    }
    [[nodiscard]] std::unique_ptr<RecordReader> makeReader() const override {
        return std::make_unique<Reader>(bundle_);
    }

    [[nodiscard]] std::vector<TypeId> types() const override { return {SwitchType, BlockType}; }
    [[nodiscard]] std::string typeName(TypeId type) const override {
        return type == SwitchType ? "PERF_RECORD_SWITCH_CPU_WIDE" : "psb_block";
    }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId type) const override {
        std::vector<std::string> names;
        for (FieldValue& field : type == SwitchType ? fieldsOf(SwitchRecord()) : fieldsOf(PsbBlock()))
            names.push_back(std::move(field.name));
        return names;
    }
    [[nodiscard]] bool carriesMessage(TypeId /*type*/) const override { return false; }

private:
    Bundle bundle_;
};

} // namespace

bool recognises(std::string_view head) {
    return JsonOutline::of(head).isBundle;
}

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, Job& job) {
    if (file->isMember())
        throw Error(refusals::folderInArchive);
    return std::make_shared<Source>(Bundle::read(*file, job));
}

} // namespace wakeline::lldb
