#pragma once

#include "model/base/string_table.h"
#include "model/source/facts.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

// The grammar of text that programs write into a trace, whichever format carried it.

namespace wakeline {

/// What a marker may start with, before its first bar.
constexpr std::string_view markerLetters = "BECSFINGHTU";

/// Who wrote the text: a program, to `trace_marker`, or the kernel, through `trace_printk` or a tracepoint.
enum class Writer : std::uint8_t { Program, Kernel };

/// Fills `fact` from a marker such as `B|pid|name`. Any other text is an instant if a program wrote it.
void readMarker(std::string_view text, Writer writer, StringCache& names, Fact& fact,
                Diagnostics& diagnostics);

/// A marker of the form `name: key=value key=value`, which stands for an event of that name, or any other
/// with `key=value` in it, whose pairs are further fields of the recorded event.
struct InjectedEvent {
    /// Empty for the latter.
    std::string_view name;
    std::vector<std::pair<std::string_view, std::string_view>> fields;

    static std::optional<InjectedEvent> parse(std::string_view text);
};

} // namespace wakeline
