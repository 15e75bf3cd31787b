#pragma once

#include "parsers/text/plain_text.h"

// What logs, mailers, grep and terminals do to a trace's lines.

namespace wakeline::text {

struct Markup {
    bool hasColours = false;
    /// A web page keeps columns in line with no-break spaces.
    bool hasHardSpaces = false;
};

/// What the first event lines of a text show.
struct LineSample {
    std::size_t events = 0;
    /// Those among `events` that stand behind a prefix, such as a log's time.
    std::size_t prefixedEvents = 0;
    std::size_t wholeSwitches = 0;
    /// Lines that hold the end of a switch without its start.
    std::size_t switchEndings = 0;
    bool hasTracerHeader = false;
    bool hasLttngLines = false;

    /// It looks past `markup`.
    static LineSample of(const InputFile& file, Markup markup, const Job& job);
};

/// Takes off markup and each line's prefix, and keeps the numbers of lines. Throws Error for lines that
/// a mailer has wrapped, and for LTTng's.
void unwrapPastedLines(PlainText& text, const Job& job);

} // namespace wakeline::text
