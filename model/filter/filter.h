#pragma once

#include "model/tables/event_catalog.h"
#include "model/tables/table.h"

// The filter language of docs/filters-and-sql.md. EventFilter applies it to events, RowFilter to other
// tables.

namespace wakeline {

/// A mistake in a filter, and the bytes of its text that are at fault. At the end of the text, `length` is 0.
class FilterError : public std::runtime_error {
public:
    FilterError(const std::string& message, std::size_t at, std::size_t bytes)
        : std::runtime_error(message), offset(at), length(bytes) {}

    std::size_t offset;
    std::size_t length;
};

/// What to give search(), if the text is only bare words or one quoted text.
std::optional<std::string> bareWordsOf(std::string_view text);

/// The tables that have every column or field that the filter names. Throws FilterError if there is none.
std::vector<Table> tablesForFilter(std::string_view text, const Catalogs& catalogs);

/// Sentences on what is no error but likely a mistake, such as a name that no thread has or a forgotten unit.
/// For any table but the events. Throws FilterError if the filter does not fit it.
std::vector<std::string> doubtsAbout(std::string_view text, const Trace& trace, Table table);
/// The same for the events, with the warnings of EventFilter.
std::vector<std::string> doubtsAbout(std::string_view text, const EventCatalog& catalog);

/// A filter that keeps what both keep, with the brackets and quotes that this needs. Either may be empty.
/// Throws FilterError.
std::string bothFilters(std::string_view first, std::string_view second);

/// A value as a filter must spell it, in quotes if it needs them.
std::string quotedForFilter(std::string_view value);

struct FilterCompletions {
    /// The bytes that a candidate replaces.
    std::size_t offset = 0;
    std::size_t length = 0;
    /// Those that start with what is typed come first. Quoted where they need it, and at most 200.
    std::vector<std::string> candidates;
};

/// Columns, fields and event names or, after an operator, values. `cursor` counts bytes. Reads no file.
FilterCompletions completeFilter(std::string_view text, std::size_t cursor, const EventCatalog& catalog);

} // namespace wakeline
