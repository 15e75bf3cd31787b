#pragma once

#include "model/sql/virtual_table.h"

// What SQLite would accept, or refuse without a hint, although the writer of a query meant something else.

namespace wakeline {

/// One of SQLite's error messages, with what may have been meant. `offset` is its place in the query.
std::string withHint(const std::string& message, std::optional<std::size_t> offset, const SqlScope& scope);

// These two are for a query that SQLite has accepted.

/// Throws SqlError if it compares a number with a text, which SQL takes as greater than any number.
void refuseTextsForNumbers(const SqlScope& scope);

/// The one table that the request's filter narrows: the only one that it fits, or else the query's first.
/// Null if it fits none. Throws SqlError if it is unclear which is meant.
const OfferedTable* chooseNarrowedTable(const SqlScope& scope, std::vector<std::string>& warnings);

} // namespace wakeline
