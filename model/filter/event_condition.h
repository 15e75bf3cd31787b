#pragma once

#include "model/base/text.h"
#include "model/filter/cell_condition.h"
#include "model/tables/event_reader.h"

namespace wakeline {

/// A node of a compiled EventFilter.
struct EventCondition {
    enum class Kind : std::uint8_t { All, Any, Not, Type, Origin, Thread, Column, Field, Words };
    enum Verdict : std::uint8_t { No, Yes, Maybe };

    Kind kind = Kind::All;
    /// Those that read no file come first. A Field has one if its name is also short for a column.
    std::vector<EventCondition> children = {};
    bool readsFile = false;
    /// What is known beforehand: by TypeId for Type and Field, by OriginId for Origin.
    std::vector<Verdict> verdicts = {};
    EventColumn column = EventColumn::Index;
    std::optional<CellCondition> comparison = {};
    std::optional<EventField> field = {};
    std::string words = {};
    /// Which of a matcher's memos is this condition's.
    std::size_t memo = 0;
};

} // namespace wakeline
