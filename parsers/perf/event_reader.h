#pragma once

#include "parsers/perf/recording.h"

namespace wakeline::perf {

/// The names of the fields that EventReader gives for a type.
std::vector<std::string> ownFieldNames(const OwnType& type, const Attributes& attributes);
FieldKind kindOfOwnField(std::string_view name);

/// Reads single events again, through one cached block for each origin.
class EventReader final : public RecordReader {
public:
    explicit EventReader(const Recording& recording);

    void appendText(RecordAddress address, std::string& out) override;
    std::vector<FieldValue> fields(RecordAddress address) override;
    std::vector<FieldValue> commonFields(RecordAddress address) override;
    std::string message(RecordAddress address) override;
    void readStack(RecordAddress address, RecordedStack& out) override;

private:
    struct Block {
        std::uint64_t offset = 0;
        std::string bytes;
    };

    /// Valid until the next call.
    std::string_view bytesAt(RecordAddress address, std::size_t size);
    /// Sets `record_` and `recordBytes_`. Returns null unless the event is a tracepoint with a format.
    const ftrace::EventType* load(RecordAddress address);
    [[nodiscard]] std::vector<FieldValue> ownFields() const;
    /// All but the raw data.
    [[nodiscard]] std::vector<FieldValue> sampleFields() const;

    const Recording& recording_;
    ByteOrder order_;
    RecordParser parser_;
    std::vector<Block> blocks_;
    Record record_;
    std::string_view recordBytes_;
};

} // namespace wakeline::perf
