#include "parsers/lldb/lldb.h"

#include "parsers/common/field_values.h"
#include "parsers/common/refusals.h"
#include "parsers/lldb/bundle.h"
#include "parsers/lldb/json_outline.h"
#include "parsers/perf/switch_facts.h"

namespace wakeline::lldb {
namespace {

/// A locator is an index among a timeline's events of that type, or among the calls. The last three are in
/// the order of CallEvent::Kind.
enum Type : std::uint8_t { SwitchType, BlockType, EntryType, ExitType, GapType };
constexpr std::array typeNames{"PERF_RECORD_SWITCH_CPU_WIDE", "psb_block", "pt_entry", "pt_exit", "pt_gap"};

class Decoder final : public ChunkDecoder {
public:
    Decoder(const Bundle& bundle, Dictionaries& dictionaries)
        : bundle_(bundle), switches_(dictionaries), names_(dictionaries.names),
          blockName_(dictionaries.names.intern("PSB block").id),
          strayTrack_(dictionaries.names.intern("Unattributed PSB blocks").id) {}

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override {
        if (stream == bundle_.timelines.size())
            return decodeCalls(chunk * Bundle::chunkSize, out);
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
    void decodeCalls(std::size_t first, DecodedChunk& out) {
        for (std::size_t index = first; index < std::min(first + Bundle::chunkSize, bundle_.calls.size());
             ++index) {
            const CallEvent& call = bundle_.calls[index];
            out.events.push_back({call.time, static_cast<std::uint32_t>(index), call.tid,
                                  static_cast<TypeId>(EntryType + static_cast<int>(call.kind)),
                                  static_cast<OriginId>(bundle_.timelines.size()), 0, factOf(call)});
        }
    }

    Fact factOf(const CallEvent& call) {
        const std::string_view name = (*bundle_.names)[call.name];
        if (call.kind == CallEvent::Kind::Gap)
            return {.kind = FactKind::Instant,
                    .subjectName = names_.intern(std::string("Gap: ").append(name))};
        Fact fact{.kind = call.kind == CallEvent::Kind::Entry ? FactKind::CallBegin : FactKind::CallEnd,
                  .spanKind = SpanKind::Function,
                  .subjectName = names_.intern(name)};
        if (call.isIncomplete)
            fact.setIncomplete();
        return fact;
    }

    [[nodiscard]] Fact factOf(const PlacedBlock& block) const {
        if (block.tid == unknownTid)
            return {.kind = FactKind::AsyncInstant, .subjectName = blockName_, .otherName = strayTrack_};
        return {.kind = FactKind::Instant, .subjectName = blockName_, .other = block.pid};
    }

    const Bundle& bundle_;
    perf::SwitchFacts switches_;
    StringCache names_;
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

std::vector<FieldValue> fieldsOf(const CallEvent& call, std::string_view name) {
    return {{call.kind == CallEvent::Kind::Gap ? "message" : "func", std::string(name)},
            numberField("instructions", call.instructions)};
}

class Reader final : public RecordReader {
public:
    explicit Reader(const Bundle& bundle) : bundle_(bundle) {}

    void appendText(RecordAddress record, std::string& out) override { appendFields(fields(record), out); }
    std::vector<FieldValue> fields(RecordAddress record) override {
        if (record.type >= EntryType)
            return fieldsOf(bundle_.calls[record.locator],
                            (*bundle_.names)[bundle_.calls[record.locator].name]);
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

    [[nodiscard]] std::vector<TypeId> types() const override {
        if (bundle_.calls.empty())
            return {SwitchType, BlockType};
        return {SwitchType, BlockType, EntryType, ExitType, GapType};
    }
    [[nodiscard]] std::string typeName(TypeId type) const override {
        return type < typeNames.size() ? typeNames[type] : "";
    }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId type) const override {
        std::vector<std::string> names;
        for (FieldValue& field : type == SwitchType ? fieldsOf(SwitchRecord())
                                 : type == BlockType
                                     ? fieldsOf(PsbBlock())
                                     : fieldsOf({.kind = static_cast<CallEvent::Kind>(type - EntryType)}, {}))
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

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, const symbols::SymbolPlaces* places,
                                        Job& job) {
    if (file->isMember())
        throw Error(refusals::folderInArchive);
    return std::make_shared<Source>(Bundle::read(*file, places, job));
}

} // namespace wakeline::lldb
