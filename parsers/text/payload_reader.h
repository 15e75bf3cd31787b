#pragma once

#include "parsers/text/fields.h"
#include "parsers/text/stack_lines.h"
#include "parsers/text/text_index.h"

namespace wakeline::text {

/// Reads an event's line again.
class PayloadReader final : public RecordReader {
public:
    explicit PayloadReader(const TextIndex& index) : index_(index), walker_(*index.file, index.dialect) {}

    void appendText(RecordAddress record, std::string& out) override;
    std::vector<FieldValue> fields(RecordAddress record) override;
    std::vector<FieldValue> commonFields(RecordAddress record) override;
    std::string message(RecordAddress record) override;
    void readStack(RecordAddress record, RecordedStack& out) override;

private:
    const EventLine& find(RecordAddress record);

    const TextIndex& index_;
    LineWalker walker_;
    std::map<TypeId, FieldSplitter> splitters_;
    std::string payload_;
    TextFields found_;
    StackLines stackLines_;
};

} // namespace wakeline::text
