#include "parsers/ftrace/event_type.h"

#include "model/base/text.h"
#include "parsers/common/field_values.h"
#include "parsers/ftrace/byte_text.h"
#include "parsers/ftrace/packed_printf.h"

namespace wakeline::ftrace {
namespace {

using Special = EventType::Special;

Special specialOf(std::string_view name) {
    if (name == "print")
        return Special::Print;
    if (name == "bputs")
        return Special::Bputs;
    if (name == "bprint")
        return Special::Bprint;
    if (name == "raw_data")
        return Special::RawData;
    if (name == "kernel_stack")
        return Special::KernelStack;
    return name == "user_stack" ? Special::UserStack : Special::No;
}

void appendInteger(std::uint64_t value, IntType type, std::string& out) {
    if (type.isSigned)
        appendNumber(out, static_cast<std::int64_t>(value));
    else
        appendNumber(out, value);
}

void appendArray(std::string_view bytes, IntType element, ByteOrder order, std::string& out) {
    out += '{';
    for (std::size_t at = 0; at + element.size <= bytes.size(); at += element.size)
        appendInteger(element.wrap(order.load(bytes.data() + at, element.size)), element,
                      out += at == 0 ? "" : ",");
    out += '}';
}

} // namespace

EventType::EventType(std::string_view system, std::string name, std::string description, const Kernel& kernel)
    : system_(system), name_(std::move(name)), description_(std::move(description)), kernel_(kernel),
      special_(system == "ftrace" ? specialOf(name_) : Special::No) {}

void EventType::parse() const {
    if (isParsed_.load(std::memory_order_acquire)) // call_once() alone is too slow to pay for every event
        return;
    std::call_once(parsed_, [this] {
        format_ = EventFormat::parse(description_, kernel_.abi().longSize);
        printFormat_ = PrintFormat::compile(format_, kernel_.abi().longSize);
        if (const Field* field = format_.find("buf"))
            bufferOffset_ = field->offset;
        for (const Field& field : format_.fields) {
            if (!field.isCommon())
                ownFields_.push_back({&field, isNumber(field)});
        }
        isParsed_.store(true, std::memory_order_release);
    });
}

const EventFormat& EventType::format() const {
    parse();
    return format_;
}

const PrintFormat* EventType::printFormat() const {
    parse();
    return printFormat_.get();
}

std::optional<std::uint64_t> EventType::number(std::string_view name, std::string_view payload) const {
    const Field* field = format().find(name);
    const auto value = field != nullptr ? field->number(payload, kernel_.abi().order) : std::nullopt;
    return value ? std::optional(IntType{field->type.size, false}.wrap(*value)) : std::nullopt;
}

void EventType::appendText(std::string_view payload, std::string& out) const {
    const std::size_t start = out.size();
    const PrintFormat* print = printFormat();
    const bool isPrinted = special_ != Special::No ? appendSpecial(payload, out)
                                                   : print != nullptr && print->append(payload, kernel_, out);
    if (!isPrinted) {
        out.resize(start);
        appendFields(fields(payload, false), out);
    }
    while (out.size() > start && out.back() == '\n')
        out.pop_back();
}

bool EventType::appendSpecial(std::string_view payload, std::string& out) const {
    if (carriesMessage()) {
        if (const auto caller = number("ip", payload)) {
            kernel_.appendSymbol(*caller, Kernel::SymbolStyle::Bare, out);
            out += ": ";
        }
        return appendMessage(payload, out);
    }
    if (special_ == Special::RawData) {
        appendNumber(out += "# ", number("id", payload).value_or(0), 16);
        appendHexBytes(buffer(payload), " ", out += " buf: ");
        return true;
    }
    out += special_ == Special::KernelStack ? "<stack trace>" : "<user stack trace>";
    for (const std::uint64_t caller : stack(payload))
        kernel_.appendSymbol(caller, Kernel::SymbolStyle::Bare, out += "\n => ");
    return true;
}

std::string_view EventType::buffer(std::string_view payload) const {
    parse();
    return payload.substr(std::min(bufferOffset_, payload.size()));
}

bool EventType::appendMessage(std::string_view payload, std::string& out) const {
    const std::string_view bytes = buffer(payload);
    if (special_ == Special::Print) {
        out += untilNul(bytes);
        return bufferOffset_ != std::string_view::npos;
    }
    const std::string* text =
        kernel_.stringAt(number(special_ == Special::Bputs ? "str" : "fmt", payload).value_or(0));
    if (text == nullptr)
        return false;
    if (special_ == Special::Bprint)
        return appendPackedPrintf(*text, bytes, kernel_, out);
    out += *text;
    return true;
}

std::vector<std::uint64_t> EventType::stack(std::string_view payload) const {
    // The declared length of `caller` is nominal: the record is as long as the stack is deep.
    std::vector<std::uint64_t> callers;
    const Field* field = format().find("caller");
    if (field == nullptr)
        return callers;
    const Abi abi = kernel_.abi();
    const std::uint64_t allOnes = IntType{abi.longSize, false}.wrap(~std::uint64_t{0});
    const std::uint64_t depth = number("size", payload).value_or(0);
    for (std::size_t at = field->offset; at + abi.longSize <= payload.size(); at += abi.longSize) {
        const std::uint64_t caller = abi.order.load(payload.data() + at, abi.longSize);
        if (caller == 0 || caller == allOnes || (depth != 0 && callers.size() == depth))
            break;
        callers.push_back(caller);
    }
    return callers;
}

void EventType::readStack(std::string_view payload, RecordedStack& out) const {
    const bool isKernel = special_ == Special::KernelStack;
    for (const std::uint64_t caller : stack(payload))
        out.frames.push_back({nullptr, caller, isKernel ? kernel_.symbolAt(caller) : "", isKernel});
}

std::vector<FieldValue> EventType::fields(std::string_view payload, bool common) const {
    std::vector<FieldValue> values;
    for (const Field& field : format().fields) {
        if (field.isCommon() == common)
            values.push_back(value(field, payload));
    }
    return values;
}

Cell EventType::field(std::size_t index, std::string_view payload, std::string& storage) const {
    parse();
    if (index >= ownFields_.size())
        return {};
    const Field& own = *ownFields_[index].field;
    const ByteOrder order = kernel_.abi().order;
    if (const auto scalar = ownFields_[index].isNumber ? own.number(payload, order) : std::nullopt)
        return own.type.isSigned ? Cell::ofInteger(static_cast<std::int64_t>(*scalar))
                                 : Cell::ofUnsigned(*scalar);
    if (own.shape == Field::Shape::Text && special_ == Special::No)
        return Cell::ofText(untilNul(own.bytes(payload, order).value_or("")));
    storage = value(own, payload).text;
    return Cell::ofText(storage);
}

FieldKind EventType::fieldKind(std::size_t index) const {
    parse();
    if (index >= ownFields_.size())
        return FieldKind::Unknown;
    const Field& own = *ownFields_[index].field;
    if (ownFields_[index].isNumber)
        return own.type.isSigned ? FieldKind::Signed : FieldKind::Unsigned;
    if (special_ == Special::RawData && !own.isScalar())
        return FieldKind::Bytes;
    if (special_ != Special::No || printsAsSymbol(own))
        return FieldKind::Text;
    switch (own.shape) {
    case Field::Shape::Pointer: return FieldKind::Unsigned;
    case Field::Shape::Bitmap: return FieldKind::CpuList;
    case Field::Shape::Array:
        return own.type.isSigned    ? FieldKind::SignedList
               : own.type.size == 1 ? FieldKind::Bytes
                                    : FieldKind::UnsignedList;
    default: return FieldKind::Text;
    }
}

bool EventType::printsAsSymbol(const Field& field) const {
    return printFormat_ != nullptr && printFormat_->printsAsSymbol(field);
}

bool EventType::isNumber(const Field& field) const {
    return field.shape == Field::Shape::Integer && field.typeName != "dev_t" && !printsAsSymbol(field);
}

FieldValue EventType::value(const Field& field, std::string_view payload) const {
    const Abi abi = kernel_.abi();
    if (const auto scalar = field.number(payload, abi.order))
        return scalarValue(field, *scalar);

    FieldValue result{field.name, {}, false};
    if (isStack() && field.name == "caller") {
        for (const std::uint64_t caller : stack(payload))
            kernel_.appendSymbol(caller, Kernel::SymbolStyle::Bare,
                                 result.text += result.text.empty() ? "" : " ");
        return result;
    }
    if (carriesMessage() && field.name == "buf" && appendMessage(payload, result.text)) {
        result.text.erase(result.text.find_last_not_of('\n') + 1);
        return result;
    }
    const auto bytes = field.bytes(payload, abi.order);
    if (!bytes)
        return result;
    if (special_ == Special::RawData)
        appendHexBytes(*bytes, " ", result.text);
    else if (field.shape == Field::Shape::Text)
        result.text = untilNul(*bytes);
    else if (field.shape == Field::Shape::Bitmap)
        appendBitmapList(*bytes, bytes->size() * 8, abi, result.text);
    else
        appendArray(*bytes, field.type, abi.order, result.text);
    return result;
}

FieldValue EventType::scalarValue(const Field& field, std::uint64_t number) const {
    FieldValue result{field.name, {}, false};
    const std::uint64_t address = IntType{field.type.size, false}.wrap(number);
    const std::string* text = field.shape == Field::Shape::TextPointer ? kernel_.stringAt(address) : nullptr;
    if (isNumber(field)) {
        appendInteger(number, field.type, result.text);
        result.isNumber = true;
    } else if (text != nullptr) {
        result.text = trimmedEnd(*text);
    } else if (printsAsSymbol(field)) {
        kernel_.appendSymbol(address, Kernel::SymbolStyle::Bare, result.text);
    } else if (field.shape != Field::Shape::Integer) {
        appendNumber(result.text = "0x", address, 16);
    } else { // a dev_t
        result.text = std::to_string(address >> 20) + "," + std::to_string(address & 0xfffff);
    }
    return result;
}

} // namespace wakeline::ftrace
