#pragma once

#include "parsers/text/dialect.h"

namespace wakeline::text {

/// A last line with no newline may be cut short, or an editor may have dropped the newline.
enum class LastLine : std::uint8_t { Ended, SeemsWhole, Cut };

/// If the line is cut, moves `dialect.end` to before it.
LastLine examineLastLine(const InputFile& file, Dialect& dialect);

} // namespace wakeline::text
