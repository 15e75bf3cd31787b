#pragma once

#include "parsers/text/fields.h"

namespace wakeline::text {

/// One way in which a tool prints an event whose text cannot be split at spaces and `=`.
class FieldPattern {
public:
    /// `pattern` is literal text with fields in braces: `{name}` is any text, `{#name}` a decimal number,
    /// `{$name}` a hexadecimal one, `{.name}` seconds and `{@name}` a word. All but text may be padded with
    /// spaces. After `key=`, the name may be left out.
    explicit FieldPattern(std::string_view pattern);

    static std::vector<const FieldPattern*> forEvent(std::string_view name);

    /// Appends the fields, and returns what follows them, which is empty or starts with a space. Each text
    /// is the shortest that lets the rest match, so a thread's name may hold what looks like the next key.
    std::optional<std::string_view> match(std::string_view payload, TextFields& fields) const;

private:
    struct Piece {
        std::string_view name;
        TextField::Kind kind = TextField::Kind::Text;
        /// The literal text after the field.
        std::string_view sequel;
    };

    std::optional<std::string_view> matchFrom(std::size_t index, std::string_view text, TextFields& fields,
                                              int& attemptsLeft) const;

    std::string_view start_;
    std::vector<Piece> pieces_;
};

} // namespace wakeline::text
