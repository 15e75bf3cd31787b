#pragma once

#include "model/source/trace_source.h"

#include <optional>

// The fields in an event's text, under the names that a trace.dat gives them.

namespace wakeline::text {

struct TextField {
    enum class Kind : std::uint8_t {
        Text,
        /// A number only if it looks like one.
        Unknown,
        /// Perhaps padded with zeros.
        Decimal,
        /// With or without `0x`.
        Hexadecimal,
        /// Hexadecimal, and shown so if it is large enough to be a pointer.
        Argument,
        /// With nine decimals, for a field that holds nanoseconds.
        Seconds,
        /// Lines of `=> SYMBOL`.
        Stack,
    };

    std::string_view name;
    std::string_view text;
    Kind kind = Kind::Unknown;

    [[nodiscard]] std::optional<std::int64_t> number() const;
    [[nodiscard]] FieldValue value() const;
};
using TextFields = std::vector<TextField>;

class FieldPattern;

/// Splits the payloads of one type of event.
class FieldSplitter {
public:
    /// split() gives one more, to show that the limit is passed.
    static constexpr std::size_t mostFields = 256;

    explicit FieldSplitter(std::string_view eventName);

    /// Replaces `fields`, which then refer to `payload`.
    void split(std::string_view payload, TextFields& fields) const;

private:
    enum class Style : std::uint8_t { Assignments, Pairs, Arguments, Message, Call, Stack };

    Style style_ = Style::Assignments;
    std::vector<const FieldPattern*> patterns_;
};

/// Null if there is none.
const TextField* findField(const TextFields& fields, std::string_view name);

} // namespace wakeline::text
