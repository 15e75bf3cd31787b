#include "parsers/ftrace/event_format.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline::ftrace {
namespace {

/// The value of `key:value;` in a field line.
std::optional<std::uint32_t> attribute(std::string_view line, std::string_view key) {
    const std::size_t at = line.find(key);
    if (at == std::string_view::npos)
        return std::nullopt;
    line.remove_prefix(at + key.size());
    return parseNumber<std::uint32_t>(trimmed(takeUntil(line, ';')));
}

bool removePrefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix))
        return false;
    text = trimmed(text.substr(prefix.size()));
    return true;
}

bool isCharType(std::string_view type) {
    removePrefix(type, "const ");
    return type == "char";
}

void chooseShape(Field& field, std::optional<std::string_view> arrayLength, std::uint8_t longSize) {
    const std::string_view type = field.typeName;
    if (field.place == Field::Place::Fixed && !arrayLength && isIntegerSize(field.size)) {
        field.type.size = static_cast<std::uint8_t>(field.size);
        if (type.ends_with('*')) {
            const bool pointsAtText = isCharType(trimmed(type.substr(0, type.size() - 1)));
            field.shape = pointsAtText ? Field::Shape::TextPointer : Field::Shape::Pointer;
            field.type.isSigned = false;
        }
        return;
    }

    field.shape = isCharType(type)      ? Field::Shape::Text
                  : type == "cpumask_t" ? Field::Shape::Bitmap
                                        : Field::Shape::Array;
    const std::optional<IntType> element = integerType(type, longSize);
    const std::uint32_t count = parseNumber<std::uint32_t>(arrayLength.value_or("")).value_or(0);
    if (field.place == Field::Place::Fixed && count != 0 && field.size % count == 0 &&
        isIntegerSize(field.size / count))
        field.type.size = static_cast<std::uint8_t>(field.size / count);
    else
        field.type = element.value_or(IntType{1, false});
}

std::optional<Field> parseField(std::string_view line, std::uint8_t longSize) {
    std::string_view declaration = trimmed(takeUntil(line, ';'));
    const auto offset = attribute(line, "offset:");
    const auto size = attribute(line, "size:");
    if (!offset || !size)
        return std::nullopt;
    Field field;
    field.offset = *offset;
    field.size = *size;
    if (removePrefix(declaration, "__data_loc "))
        field.place = Field::Place::DataLoc;
    else if (removePrefix(declaration, "__rel_loc "))
        field.place = Field::Place::RelLoc;
    else if (field.size == 0)
        field.place = Field::Place::ToEnd;

    std::optional<std::string_view> arrayLength;
    if (const std::size_t bracket = declaration.find('[');
        bracket != std::string_view::npos && declaration.ends_with(']')) {
        arrayLength = declaration.substr(bracket + 1, declaration.size() - bracket - 2);
        declaration = trimmed(declaration.substr(0, bracket));
    }
    std::size_t nameStart = declaration.size();
    while (nameStart > 0 && isWordCharacter(declaration[nameStart - 1]))
        --nameStart;
    field.name = declaration.substr(nameStart);
    std::string_view type = declaration.substr(0, nameStart);
    if (contains(type, "[") && !arrayLength)
        arrayLength = "";
    field.typeName = trimmed(takeUntil(type, '['));
    if (field.name.empty())
        return std::nullopt;

    const bool typeIsSigned = integerType(field.typeName, longSize).value_or(IntType{4, false}).isSigned;
    field.type.isSigned = attribute(line, "signed:").value_or(typeIsSigned ? 1 : 0) != 0;
    chooseShape(field, arrayLength, longSize);
    return field;
}

} // namespace

std::optional<std::string_view> Field::bytes(std::string_view payload, ByteOrder order) const {
    if (std::size_t{offset} + size > payload.size())
        return std::nullopt;
    if (place == Place::Fixed)
        return payload.substr(offset, size);
    if (place == Place::ToEnd)
        return payload.substr(offset);
    if (size != 2 && size != 4)
        return std::nullopt;
    const std::uint64_t location = order.load(payload.data() + offset, size);
    const std::size_t start = (location & 0xffff) + (place == Place::RelLoc ? offset + size : 0);
    if (start + (location >> 16) > payload.size())
        return std::nullopt;
    return size == 2 ? payload.substr(start) : payload.substr(start, location >> 16);
}

EventFormat EventFormat::parse(std::string_view text, std::uint8_t longSize) {
    EventFormat format;
    while (!text.empty()) {
        if (removePrefix(text, "print fmt:")) {
            format.printFormat = trimmed(untilNul(text));
            break;
        }
        std::string_view line = trimmed(takeUntil(text, '\n'));
        if (!removePrefix(line, "field:") && !removePrefix(line, "field special:"))
            continue;
        if (auto field = parseField(line, longSize))
            format.fields.push_back(std::move(*field));
    }
    // Before cpumask_t, only the print format tells a bitmap from an array of longs.
    for (Field& field : format.fields) {
        if (field.shape == Field::Shape::Array &&
            contains(format.printFormat, "_bitmask(" + field.name + ")"))
            field.shape = Field::Shape::Bitmap;
    }
    return format;
}

const Field* EventFormat::find(std::string_view name) const {
    // From the back: an event's own field wins over a common one of the same name.
    const auto field =
        std::find_if(fields.rbegin(), fields.rend(), [&](const Field& one) { return one.name == name; });
    return field == fields.rend() ? nullptr : &*field;
}

} // namespace wakeline::ftrace
