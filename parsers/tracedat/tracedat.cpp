#include "parsers/tracedat/tracedat.h"

#include "parsers/tracedat/page_decoder.h"
#include "parsers/tracedat/payload_reader.h"

namespace wakeline::tracedat {
namespace {

class Source final : public TraceSource {
public:
    Source(std::unique_ptr<InputFile> file, Layout layout, const Job& job)
        : recording_(std::move(file), std::move(layout), job) {}

    [[nodiscard]] const SourceInfo& info() const override { return recording_.info; }
    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return std::make_unique<PageDecoder>(recording_, dictionaries);
    }
    [[nodiscard]] std::unique_ptr<RecordReader> makeReader() const override {
        return std::make_unique<PayloadReader>(recording_);
    }

    [[nodiscard]] std::vector<TypeId> types() const override { return recording_.catalog.ids(); }
    [[nodiscard]] std::string typeName(TypeId id) const override {
        const ftrace::EventType* type = recording_.catalog.find(id);
        return type != nullptr ? type->name() : "unknown_" + std::to_string(id);
    }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId id) const override {
        std::vector<std::string> names;
        if (const ftrace::EventType* type = recording_.catalog.find(id)) {
            for (const ftrace::Field& field : type->format().fields) {
                if (!field.isCommon())
                    names.push_back(field.name);
            }
        }
        return names;
    }
    [[nodiscard]] bool carriesMessage(TypeId id) const override {
        const ftrace::EventType* type = recording_.catalog.find(id);
        return type != nullptr && type->carriesMessage();
    }

private:
    Recording recording_;
};

} // namespace

bool recognises(std::string_view head) {
    return head.starts_with(magic);
}

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, Job& job) {
    Layout layout = Layout::read(*file);
    return std::make_shared<Source>(std::move(file), std::move(layout), job);
}

} // namespace wakeline::tracedat
