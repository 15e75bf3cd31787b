#pragma once

#include "model/facts.h"
#include "model/string_table.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

// The grammar of text that programs write into a trace, whichever format carried it.

namespace wakeline {

/// Fills `fact` if `text` is `B|pid|name`, `E` or `E|...`.
void readSpanMarker(std::string_view text, StringCache& names, Fact& fact, Diagnostics& diagnostics);

/// A marker of the form `name: key=value key=value`, which stands for an event of that name.
struct InjectedEvent {
    std::string_view name;
    std::vector<std::pair<std::string_view, std::string_view>> fields;

    static std::optional<InjectedEvent> parse(std::string_view text);
};

} // namespace wakeline
