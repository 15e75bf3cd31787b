#include "parsers/tracedat/payload_reader.h"

#include "parsers/ftrace/byte_text.h"

namespace wakeline::tracedat {

PayloadReader::PayloadReader(const Recording& recording)
    : recording_(recording), loader_(*recording.file, recording.compression),
      cache_(recording.segments.size()) {}

void PayloadReader::loadChunk(RecordAddress record, CachedChunk& cached) {
    const Recording::Segment& segment = recording_.segments[record.origin];
    const ChunkLocation& chunk = segment.chunkOf(record.locator);
    cached.firstLocator = chunk.firstLocator;
    try {
        if (!loader_.load(chunk, segment.stream->isCompressed, cached.pages))
            throwFileChanged();
    } catch (...) {
        cached.pages.clear();
        rethrowNamingFile("read", recording_.file->path());
    }
}

std::string_view PayloadReader::payload(RecordAddress record) {
    CachedChunk& cached = cache_[record.origin];
    if (record.locator < cached.firstLocator ||
        record.locator - cached.firstLocator >= cached.pages.size() / 4)
        loadChunk(record, cached);
    const std::size_t offset = std::size_t{record.locator - cached.firstLocator} * 4;
    const auto bytes = recording_.pageFormat.payloadAt(std::string_view(cached.pages).substr(offset));
    if (!bytes ||
        (bytes->size() >= 2 && recording_.kernel.abi().order.load<TypeId>(bytes->data()) != record.type))
        throwFileChanged(recording_.file->path());
    return *bytes;
}

void PayloadReader::appendText(RecordAddress record, std::string& out) {
    if (const ftrace::EventType* type = typeOf(record))
        type->appendText(payload(record), out);
    else
        ftrace::appendHexBytes(payload(record), " ", out);
}

std::vector<FieldValue> PayloadReader::fields(RecordAddress record) {
    const ftrace::EventType* type = typeOf(record);
    return type != nullptr ? type->fields(payload(record), false) : std::vector<FieldValue>();
}

bool PayloadReader::readField(RecordAddress record, std::size_t index, Cell& out) {
    const ftrace::EventType* type = typeOf(record);
    out = type != nullptr ? type->field(index, payload(record), fieldText_) : Cell();
    return true;
}

std::vector<FieldValue> PayloadReader::commonFields(RecordAddress record) {
    const ftrace::EventType* type = typeOf(record);
    return type != nullptr ? type->fields(payload(record), true) : std::vector<FieldValue>();
}

std::string PayloadReader::message(RecordAddress record) {
    std::string text;
    if (const ftrace::EventType* type = typeOf(record); type != nullptr && type->carriesMessage())
        type->appendMessage(payload(record), text);
    return text;
}

void PayloadReader::readStack(RecordAddress record, RecordedStack& out) {
    if (const ftrace::EventType* type = typeOf(record))
        type->readStack(payload(record), out);
}

} // namespace wakeline::tracedat
