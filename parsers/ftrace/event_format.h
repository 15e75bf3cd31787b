#pragma once

#include "parsers/ftrace/c_integer.h"
#include "parsers/io/byte_order.h"

#include <optional>
#include <string>
#include <vector>

namespace wakeline::ftrace {

/// How the recording kernel lays out numbers.
struct Abi {
    ByteOrder order;
    std::uint8_t longSize = 8;
};

/// One `field:` line of a format file, and how to read it from a record's payload.
struct Field {
    enum class Place : std::uint8_t {
        Fixed,
        ToEnd,   ///< size 0: runs to the end of the payload
        DataLoc, ///< holds the offset and length of its data
        RelLoc,  ///< the same, counted from the end of the field
    };
    enum class Shape : std::uint8_t { Integer, Pointer, TextPointer, Text, Array, Bitmap };

    std::string name;
    /// Without `__data_loc` and brackets.
    std::string typeName;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    Place place = Place::Fixed;
    Shape shape = Shape::Integer;
    /// Of the value or, for text and arrays, of one element.
    IntType type;

    [[nodiscard]] bool isScalar() const { return shape <= Shape::TextPointer; }
    [[nodiscard]] bool isCommon() const { return name.starts_with("common_"); }

    /// These two are absent if the field does not lie within the payload.
    [[nodiscard, gnu::always_inline]] std::optional<std::uint64_t> number(std::string_view payload,
                                                                          ByteOrder order) const {
        if (!isScalar() || std::size_t{offset} + size > payload.size())
            return std::nullopt;
        return type.wrap(order.load(payload.data() + offset, size));
    }
    [[nodiscard]] std::optional<std::string_view> bytes(std::string_view payload, ByteOrder order) const;
};

/// A parsed format file. Lines that make no sense are left out.
struct EventFormat {
    std::vector<Field> fields;
    /// What follows `print fmt:`.
    std::string printFormat;

    static EventFormat parse(std::string_view text, std::uint8_t longSize);
    [[nodiscard]] const Field* find(std::string_view name) const;
};

} // namespace wakeline::ftrace
