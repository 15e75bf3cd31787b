#include "parsers/perf/event_reader.h"

#include "parsers/common/field_values.h"
#include "parsers/ftrace/byte_text.h"

#include <fmt/core.h>

namespace wakeline::perf {
namespace {

/// In a call chain, values from here up mark where the part of the kernel, the program or a guest begins.
constexpr std::uint64_t firstMark = ~std::uint64_t{0} - 4094;
constexpr std::uint64_t kernelMark = ~std::uint64_t{0} - 127;
constexpr std::uint64_t programMark = ~std::uint64_t{0} - 511;

FieldValue pidField(Tid pid) {
    return pid == unknownTid ? FieldValue{"pid", "", false} : numberField("pid", pid);
}

std::string callChainText(std::string_view chain, ByteOrder order) {
    std::string text = "{";
    for (; !chain.empty(); chain.remove_prefix(8)) {
        if (const auto address = order.load<std::uint64_t>(chain.data()); address < firstMark)
            text += fmt::format("{}{:#x}", text.size() == 1 ? "" : ",", address);
    }
    return text + '}';
}

} // namespace

std::vector<std::string> ownFieldNames(const OwnType& type, const Attributes& attributes) {
    switch (type.record) {
    case RecordType::Switch: return {"direction", "preempted", "pid"};
    case RecordType::SwitchCpuWide:
        return {"direction", "preempted", "pid", "next_prev_pid", "next_prev_tid"};
    case RecordType::Comm: return {"comm", "pid", "tid", "exec"};
    case RecordType::Fork:
    case RecordType::Exit: return {"pid", "tid", "ppid", "ptid"};
    default: break;
    }
    std::vector<std::string> names;
    for (const auto& [field, name] : {std::pair(HasTid, "pid"),
                                      {HasIp, "ip"},
                                      {HasAddress, "addr"},
                                      {HasPeriod, "period"},
                                      {HasCallChain, "callchain"},
                                      {HasRaw, "raw"}}) {
        if (attributes.all[type.attribute].has(field))
            names.emplace_back(name);
    }
    return names;
}

FieldKind kindOfOwnField(std::string_view name) {
    return name == "comm" || name == "direction"                ? FieldKind::Text
           : name == "ip" || name == "addr" || name == "period" ? FieldKind::Unsigned
           : name == "callchain"                                ? FieldKind::UnsignedList
           : name == "raw"                                      ? FieldKind::Bytes
                                                                : FieldKind::Signed;
}

EventReader::EventReader(const Recording& recording)
    : recording_(recording), order_(recording.header.order), parser_(recording.header.attributes, order_),
      blocks_(recording.contents.segments.size()) {}

std::string_view EventReader::bytesAt(RecordAddress address, std::size_t size) {
    constexpr std::size_t blockSize = 32 << 10;
    const Segment& segment = recording_.contents.segments[address.origin];
    const std::uint64_t offset = segment.start + address.locator;
    Block& block = blocks_[address.origin];
    if (offset < block.offset || offset + size > block.offset + block.bytes.size()) {
        // Aligned, so that stepping backwards finds its records here too.
        const std::uint64_t start = offset - offset % blockSize;
        try {
            block = {start,
                     segment.file->read(start, std::max<std::uint64_t>(blockSize, offset - start + size))};
        } catch (...) {
            rethrowNamingFile("read", segment.file->path());
        }
        if (offset + size > block.offset + block.bytes.size())
            throwFileChanged(recording_.contents.segments[address.origin].file->path());
    }
    return std::string_view(block.bytes).substr(offset - block.offset, size);
}

const ftrace::EventType* EventReader::load(RecordAddress address) {
    const RecordHeader header = RecordHeader::load(bytesAt(address, RecordHeader::ownSize).data(), order_);
    recordBytes_ = bytesAt(address, header.size);
    if (!RecordParser::reads(header.type) || !parser_.parse(header, recordBytes_, record_) ||
        !record_.isEvent() || recording_.kindOf(record_).type != address.type)
        throwFileChanged(recording_.contents.segments[address.origin].file->path());
    return recording_.catalog.find(address.type);
}

std::vector<FieldValue> EventReader::sampleFields() const {
    const Attribute& attribute = recording_.header.attributes.all[record_.attribute];
    const FieldPlaces& places = attribute.inSample;
    const auto at = [&](std::size_t place) {
        return order_.load<std::uint64_t>(recordBytes_.data() + place);
    };
    std::vector<FieldValue> values;
    if (places.tid != 0)
        values.push_back(pidField(record_.pid));
    if (places.ip != 0)
        values.push_back({"ip", fmt::format("{:#x}", at(places.ip))});
    if (places.address != 0)
        values.push_back({"addr", fmt::format("{:#x}", at(places.address))});
    if (places.period != 0)
        values.push_back(numberField("period", at(places.period)));
    if (attribute.has(HasCallChain))
        values.push_back({"callchain", callChainText(record_.callChain, order_)});
    return values;
}

std::vector<FieldValue> EventReader::ownFields() const {
    const RecordHeader header = record_.header;
    if (record_.isTaskRecord()) {
        const TaskRecord task = TaskRecord::of(record_, order_);
        if (header.type == RecordType::Comm)
            return {{"comm", std::string(task.name)},
                    pidField(task.pid),
                    numberField("tid", task.tid),
                    numberField("exec", int{header.isExec()})};
        return {pidField(task.pid), numberField("tid", task.tid), numberField("ppid", task.parentPid),
                numberField("ptid", task.parentTid)};
    }
    if (header.isSwitch()) {
        std::vector<FieldValue> values{{"direction", header.isSwitchOut() ? "out" : "in"},
                                       numberField("preempted", int{header.isPreemption()}),
                                       pidField(record_.pid)};
        if (header.type == RecordType::SwitchCpuWide) {
            values.push_back(numberField("next_prev_pid", loadTid(record_.body.data(), order_)));
            values.push_back(numberField("next_prev_tid", loadTid(record_.body.data() + 4, order_)));
        }
        return values;
    }
    std::vector<FieldValue> values = sampleFields();
    if (recording_.header.attributes.all[record_.attribute].has(HasRaw)) {
        values.push_back({"raw", ""});
        ftrace::appendHexBytes(record_.body, " ", values.back().text);
    }
    return values;
}

void EventReader::appendText(RecordAddress address, std::string& out) {
    if (const ftrace::EventType* type = load(address))
        return type->appendText(record_.body, out);
    appendFields(ownFields(), out);
}

std::vector<FieldValue> EventReader::fields(RecordAddress address) {
    const ftrace::EventType* type = load(address);
    return type != nullptr ? type->fields(record_.body, false) : ownFields();
}

std::vector<FieldValue> EventReader::commonFields(RecordAddress address) {
    const ftrace::EventType* type = load(address);
    if (type == nullptr)
        return {};
    std::vector<FieldValue> values = type->fields(record_.body, true);
    for (FieldValue& field : sampleFields()) {
        field.name.insert(0, "sample_"); // the tracepoint may have a `pid` or an `ip` of its own
        values.push_back(std::move(field));
    }
    return values;
}

std::string EventReader::message(RecordAddress address) {
    std::string text;
    if (const ftrace::EventType* type = load(address); type != nullptr && type->carriesMessage())
        type->appendMessage(record_.body, text);
    return text;
}

void EventReader::readStack(RecordAddress address, RecordedStack& out) {
    load(address);
    const Attribute& attribute = recording_.header.attributes.all[record_.attribute];
    const MemoryMaps& maps = recording_.header.maps;
    const MemoryMaps::Space* space = maps.spaceOf(record_.pid, record_.time());
    const bool hasKernelSymbols = recording_.kernel.hasSymbols();
    const std::uint64_t firstPart = record_.header.isInKernel()  ? kernelMark
                                    : record_.header.isInGuest() ? firstMark
                                                                 : programMark;
    std::uint64_t part = firstPart;
    bool isReturn = false;
    const auto add = [&](std::uint64_t at) {
        StackFrame& frame = out.frames.emplace_back(
            StackFrame{nullptr, at, {}, part == kernelMark, std::exchange(isReturn, true)});
        if (frame.isKernel && hasKernelSymbols)
            frame.function = recording_.kernel.symbolAt(at);
        maps.place(frame, part == programMark ? space : nullptr, record_.time());
    };
    for (std::string_view chain = record_.callChain; !chain.empty(); chain.remove_prefix(8)) {
        if (const auto entry = order_.load<std::uint64_t>(chain.data()); entry >= firstMark) {
            part = entry;
            isReturn = false;
        } else if (entry != 0) {
            add(entry);
        }
    }
    if (out.frames.empty() && attribute.inSample.ip != 0 && !attribute.isTracepoint()) {
        part = firstPart;
        add(order_.load<std::uint64_t>(recordBytes_.data() + attribute.inSample.ip));
    }
}

} // namespace wakeline::perf
