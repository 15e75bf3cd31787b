#pragma once

#include "parsers/tracedat/recording.h"

namespace wakeline::tracedat {

/// Fetches single records from the file. It keeps one chunk for each CPU, so that reading events in time
/// order loads each chunk once.
class PayloadReader final : public RecordReader {
public:
    explicit PayloadReader(const Recording& recording);

    void appendText(RecordAddress record, std::string& out) override;
    std::vector<FieldValue> fields(RecordAddress record) override;
    bool readField(RecordAddress record, std::size_t index, Cell& out) override;
    std::vector<FieldValue> commonFields(RecordAddress record) override;
    std::string message(RecordAddress record) override;
    void readStack(RecordAddress record, RecordedStack& out) override;

private:
    struct CachedChunk {
        std::uint32_t firstLocator = 0;
        std::string pages;
    };

    [[nodiscard]] const ftrace::EventType* typeOf(RecordAddress record) const {
        return recording_.segments[record.origin].stream->catalog->find(record.type);
    }
    /// Valid until the next call.
    std::string_view payload(RecordAddress record);
    void loadChunk(RecordAddress record, CachedChunk& cached);

    const Recording& recording_;
    ChunkLoader loader_;
    std::vector<CachedChunk> cache_;
    std::string fieldText_;
};

} // namespace wakeline::tracedat
