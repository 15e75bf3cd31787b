#pragma once

#include "model/sql/virtual_table.h"

namespace wakeline {

// What to tell the writer of a query. `used` are the tables that the query names.

/// One of SQLite's error messages, with what may have been meant.
std::string withHint(const std::string& message, const EventCatalog& catalog,
                     std::span<OfferedTable* const> used);

/// Sentences on a filter that narrows none of the tables, or that likely holds a mistake.
std::vector<std::string> doubtsAboutSqlFilter(std::string_view filter, const EventCatalog& catalog,
                                              std::span<OfferedTable* const> used);

} // namespace wakeline
