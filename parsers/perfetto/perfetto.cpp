#include "parsers/perfetto/perfetto.h"

#include "parsers/common/field_values.h"
#include "parsers/perfetto/cut_writer.h"
#include "parsers/perfetto/event_decoder.h"
#include "parsers/perfetto/event_reader.h"
#include "parsers/perfetto/machines.h"
#include "parsers/perfetto/packet_reader.h"
#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/track_event_text.h"

namespace wakeline::perfetto {
namespace {

class Source final : public TraceSource {
public:
    Source(std::unique_ptr<InputFile> file, std::uint32_t machine, Job& job)
        : recording_(std::move(file), machine) {
        SourceInfo& info = recording_.info;
        info.format = "Perfetto";
        info.recorder = Recorder::Perfetto;
        info.cutEnding = ".pftrace";
        info.buffers.emplace_back();
        scanPackets(recording_, job);
        summariseBundles(recording_, job);
        recording_.clocks.findRoutes();
        info.clock.name = recording_.clocks.primaryName();
        info.links.toWallClock = recording_.clocks.distanceToRealtime();
        indexBundles(recording_);
        recording_.lossCounters.report(recording_.bundles, info);
        for (std::size_t id = 0; id < recording_.catalog.size(); ++id) {
            if (const EventType& type = recording_.catalog[static_cast<TypeId>(id)];
                type.occurs && type.hasTooManyFields)
                info.diagnostics.add(tooManyFields);
        }
        if (!recording_.kernel && recording_.catalog[switchType].occurs)
            info.diagnostics.add(problems::unknownKernel);

        recording_.trackEvents.finish(recording_.clocks, info.diagnostics);
        if (const std::size_t chunks = recording_.trackEvents.chunkCount(); chunks != 0) {
            recording_.catalog.addTrackEvents(trackEventFieldNames());
            info.streams.push_back({chunks, static_cast<OriginId>(info.origins.size())});
            info.origins.push_back({noCpu, 0});
        }
        recording_.platformEvents.finish(recording_.clocks, recording_.catalog, info.diagnostics);
        if (const std::size_t chunks = recording_.platformEvents.chunkCount(); chunks != 0) {
            const auto origin = static_cast<OriginId>(info.origins.size());
            recording_.platformOrigin = origin;
            info.streams.push_back({chunks, origin});
            info.origins.push_back({noCpu, 0});
        }
    }

    [[nodiscard]] const SourceInfo& info() const override { return recording_.info; }
    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return makeEventDecoder(recording_, dictionaries);
    }
    [[nodiscard]] std::unique_ptr<RecordReader> makeReader() const override {
        return makeEventReader(recording_);
    }

    [[nodiscard]] std::vector<TypeId> types() const override {
        std::vector<TypeId> ids;
        for (std::size_t id = 0; id < recording_.catalog.size(); ++id) {
            if (recording_.catalog[static_cast<TypeId>(id)].occurs)
                ids.push_back(static_cast<TypeId>(id));
        }
        return ids;
    }
    [[nodiscard]] std::string typeName(TypeId type) const override {
        return type < recording_.catalog.size() ? recording_.catalog[type].name : std::string();
    }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId type) const override {
        std::vector<std::string> names;
        if (type < recording_.catalog.size()) {
            for (const EventField& field : recording_.catalog[type].fields)
                names.push_back(field.name);
        }
        return names;
    }
    [[nodiscard]] FieldKind fieldKind(TypeId type, std::size_t index) const override {
        return recording_.catalog[type].fields.at(index).kind();
    }
    void writeCut(const Cut& cut, Job& job) const override { perfetto::writeCut(recording_, cut, job); }
    [[nodiscard]] bool carriesMessage(TypeId type) const override { return type == printType; }
    [[nodiscard]] StackRole stackRole(TypeId type) const override {
        return recording_.platformEvents.isSample(type) ? StackRole::Sample : StackRole::None;
    }

private:
    Recording recording_;
};

} // namespace

bool recognises(std::string_view head) {
    return startsWithPackets(head);
}

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, const std::string& machine,
                                        Job& job) {
    return std::make_shared<Source>(std::move(file), idOfMachine(machine), job);
}

} // namespace wakeline::perfetto
