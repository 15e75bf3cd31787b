#include "parsers/tracedat/tracedat.h"

#include "parsers/io/cursor.h"
#include "parsers/io/spool.h"
#include "parsers/tracedat/cut_writer.h"
#include "parsers/tracedat/page_decoder.h"
#include "parsers/tracedat/payload_reader.h"

namespace wakeline::tracedat {
namespace {

class Source final : public TraceSource {
public:
    Source(std::unique_ptr<InputFile> file, Layout layout, std::uint64_t mostBytes, const Job& job)
        : recording_(std::move(file), std::move(layout), mostBytes, job) {}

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
        return recording_.catalog.fieldNames(id);
    }
    [[nodiscard]] FieldKind fieldKind(TypeId id, std::size_t index) const override {
        const ftrace::EventType* type = recording_.catalog.find(id);
        return type != nullptr ? type->fieldKind(index) : FieldKind::Unknown;
    }
    void writeCut(const Cut& cut, Job& job) const override { tracedat::writeCut(recording_, cut, job); }
    [[nodiscard]] bool carriesMessage(TypeId id) const override {
        return recording_.catalog.carriesMessage(id);
    }
    [[nodiscard]] StackRole stackRole(TypeId id) const override {
        const ftrace::EventType* type = recording_.catalog.find(id);
        return type != nullptr && type->isStack() ? StackRole::Sequel : StackRole::None;
    }

private:
    Recording recording_;
};

void copyLatencyText(const InputFile& file, const LatencyText& where, Spool& out, const Job& job) {
    constexpr std::uint64_t step = 1 << 20;
    for (std::uint64_t done = 0; done < where.size; done += step) {
        job.throwIfCancelled();
        out.append(file.read(where.offset + done, std::min(step, where.size - done)));
    }
}

void unpackLatencyText(const InputFile& file, std::uint64_t offset, Layout& layout, Spool& out,
                       const Job& job) {
    constexpr std::uint32_t largestChunk = 64 << 20;
    Cursor cursor(file, offset, layout.order);
    Decompressor decompressor(layout.compression);
    try {
        for (std::uint32_t left = cursor.u32(); left > 0; --left) {
            job.throwIfCancelled();
            const std::uint32_t packedSize = cursor.u32();
            const std::uint32_t plainSize = std::min(cursor.u32(), largestChunk);
            std::string plain;
            if (!decompressor.unpack(cursor.take(packedSize), plainSize, plain))
                return layout.diagnostics.add(Problem::DamagedStream);
            out.append(plain);
        }
    } catch (const EndOfData&) {
        layout.diagnostics.add(Problem::TruncatedFile);
    }
}

std::shared_ptr<const TraceSource> openLatencyText(const InputFile& file, LatencyText where, Layout& layout,
                                                   TextOpener openText, Job& job) {
    auto spool = std::make_unique<Spool>(file);
    if (where.isCompressed)
        unpackLatencyText(file, where.offset, layout, *spool, job);
    else
        copyLatencyText(file, where, *spool, job);
    SourceInfo known;
    known.format = "trace.dat";
    known.properties = {{"File version", std::to_string(layout.version)},
                        {"Contents", "a latency tracer's text"}};
    known.diagnostics = layout.diagnostics;
    try {
        return openText(std::move(spool), std::move(known), job);
    } catch (const Error& error) {
        throw Error(std::string("it holds a latency tracer's text, but ").append(error.what()));
    }
}

} // namespace

bool recognises(std::string_view head) {
    return head.starts_with(magic);
}

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, TextOpener openText,
                                        std::uint64_t mostBytes, Job& job) {
    Layout layout = Layout::read(*file);
    if (layout.latencyText)
        return openLatencyText(*file, *layout.latencyText, layout, openText, job);
    return std::make_shared<Source>(std::move(file), std::move(layout), mostBytes, job);
}

} // namespace wakeline::tracedat
