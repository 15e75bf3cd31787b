#include "parsers/text/text.h"

#include "parsers/text/cut_writer.h"
#include "parsers/text/line_decoder.h"
#include "parsers/text/payload_reader.h"

#include <numeric>

namespace wakeline::text {
namespace {

class TextSource final : public TraceSource {
public:
    TextSource(PlainText text, const std::string& machine, Job& job)
        : index_(std::move(text), machine, job) {}

    [[nodiscard]] const SourceInfo& info() const override { return index_.info; }
    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return std::make_unique<LineDecoder>(index_, dictionaries);
    }
    [[nodiscard]] std::unique_ptr<RecordReader> makeReader() const override {
        return std::make_unique<PayloadReader>(index_);
    }

    [[nodiscard]] std::vector<TypeId> types() const override {
        std::vector<TypeId> all(index_.kinds.size());
        std::iota(all.begin(), all.end(), TypeId{0});
        return all;
    }
    [[nodiscard]] std::string typeName(TypeId type) const override { return kind(type).name; }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId type) const override {
        return kind(type).fields;
    }
    void writeCut(const Cut& cut, Job& job) const override { text::writeCut(index_, cut, job); }
    [[nodiscard]] bool carriesMessage(TypeId type) const override { return kind(type).carriesMessage; }
    [[nodiscard]] StackRole stackRole(TypeId type) const override {
        if (index_.dialect.family != Dialect::Family::Perf)
            return kind(type).hasFrames ? StackRole::Sequel : StackRole::None;
        return kind(type).isSample    ? StackRole::Sample
               : kind(type).hasFrames ? StackRole::Carrier
                                      : StackRole::None;
    }

private:
    [[nodiscard]] const EventKind& kind(TypeId type) const {
        return type < index_.kinds.size() ? index_.kinds[type] : noKind_;
    }

    TextIndex index_;
    EventKind noKind_;
};

} // namespace

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, const std::string& machine,
                                        Job& job) {
    return std::make_shared<TextSource>(unwrap(std::move(file), job), machine, job);
}

std::shared_ptr<const TraceSource> openEmbedded(std::unique_ptr<InputFile> file, SourceInfo known, Job& job) {
    return std::make_shared<TextSource>(PlainText{std::move(file), std::move(known), " of the text in it"},
                                        "", job);
}

} // namespace wakeline::text
