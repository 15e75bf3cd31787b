#include "model/sql/functions.h"

#include "model/analysis/distribution.h"
#include "model/base/cell.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <sqlite3.h>

#include <memory>
#include <stdexcept>

namespace wakeline {
namespace {

/// No exception may unwind through SQLite.
template <void (*Work)(sqlite3_context*, std::span<sqlite3_value*>)>
void reportingFailure(sqlite3_context* context, int count, sqlite3_value** values) noexcept {
    try {
        Work(context, {values, static_cast<std::size_t>(count)});
    } catch (const std::bad_alloc&) {
        sqlite3_result_error_nomem(context);
    } catch (const std::exception& error) {
        sqlite3_result_error(context, error.what(), -1);
    }
}

bool isNullArgument(sqlite3_value* value) {
    return sqlite3_value_type(value) == SQLITE_NULL;
}

std::string_view textOfArgument(sqlite3_value* value) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return text == nullptr ? ""
                           : std::string_view(text, static_cast<std::size_t>(sqlite3_value_bytes(value)));
}

/// Empty unless it is a number, or a text that spells one.
Cell numberOfArgument(sqlite3_value* value) {
    switch (sqlite3_value_numeric_type(value)) {
    case SQLITE_INTEGER: return Cell::ofInteger(sqlite3_value_int64(value));
    case SQLITE_FLOAT: return Cell::ofReal(sqlite3_value_double(value));
    default: return {};
    }
}

/// The values of one group. Integers stay exact until a real comes.
struct PercentileGroup {
    double percent = 0;
    std::vector<std::int64_t> integers = {};
    std::vector<double> reals = {};
};

/// What SQLite keeps for a group, which it fills with zeros at first.
struct PercentileState {
    PercentileGroup* group;
};

void addToPercentile(sqlite3_context* context, std::span<sqlite3_value*> arguments) {
    const Cell percent = arguments.size() == 1 ? Cell::ofInteger(50) : numberOfArgument(arguments[1]);
    if (!percent.isNumber() || percent.real() < 0 || percent.real() > 100)
        throw std::invalid_argument("The second argument of percentile must be a number from 0 to 100.");
    auto* state = static_cast<PercentileState*>(sqlite3_aggregate_context(context, sizeof(PercentileState)));
    if (state == nullptr)
        throw std::bad_alloc();
    if (state->group == nullptr)
        state->group = new PercentileGroup{percent.real()};
    PercentileGroup& group = *state->group;
    if (group.percent != percent.real())
        throw std::invalid_argument("The second argument of percentile must be the same in every row.");
    if (isNullArgument(arguments[0]))
        return;
    const Cell value = numberOfArgument(arguments[0]);
    if (!value.isNumber())
        throw std::invalid_argument(
            fmt::format("median and percentile need numbers, not '{:.60}'.", textOfArgument(arguments[0])));
    if (value.type == Cell::Type::Integer)
        group.integers.push_back(value.integer);
    else
        group.reals.push_back(value.real());
}

template <typename Number>
Number percentileAmong(std::vector<Number>& values, double percent) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(placeOfPercentile(values.size(), percent));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

/// SQLite calls this for every group that it began, even if the query fails.
void finishPercentile(sqlite3_context* context, std::span<sqlite3_value*> /*none*/) {
    const auto* state = static_cast<PercentileState*>(sqlite3_aggregate_context(context, 0));
    const std::unique_ptr<PercentileGroup> group(state != nullptr ? state->group : nullptr);
    if (group && !group->reals.empty()) {
        for (const std::int64_t integer : group->integers)
            group->reals.push_back(static_cast<double>(integer));
        sqlite3_result_double(context, percentileAmong(group->reals, group->percent));
    } else if (group && !group->integers.empty()) {
        sqlite3_result_int64(context, percentileAmong(group->integers, group->percent));
    }
}

/// Calls `use(pattern)` with that argument compiled, which SQLite keeps for as long as it stays the same.
template <typename Use>
void withPattern(sqlite3_context* context, std::span<sqlite3_value*> arguments, int place, Use use) {
    if (const auto* kept = static_cast<const RE2*>(sqlite3_get_auxdata(context, place)))
        return use(*kept);
    const std::string_view text = textOfArgument(arguments[place]);
    auto pattern = std::make_unique<RE2>(re2::StringPiece(text.data(), text.size()), RE2::Quiet);
    if (!pattern->ok())
        throw std::invalid_argument(fmt::format("The pattern is wrong: {}.", pattern->error()));
    use(*pattern);
    sqlite3_set_auxdata(context, place, pattern.release(),
                        [](void* kept) { delete static_cast<RE2*>(kept); });
}

void extractByPattern(sqlite3_context* context, std::span<sqlite3_value*> arguments) {
    if (std::ranges::any_of(arguments, isNullArgument))
        return;
    withPattern(context, arguments, 1, [&](const RE2& pattern) {
        const int groups = pattern.NumberOfCapturingGroups();
        const Cell group =
            arguments.size() > 2 ? numberOfArgument(arguments[2]) : Cell::ofInteger(std::min(groups, 1));
        if (group.type != Cell::Type::Integer || group.integer < 0 || group.integer > groups)
            throw std::invalid_argument(
                fmt::format("The third argument of regexp_extract must be a group from 0 to {}.", groups));
        const std::string_view text = textOfArgument(arguments[0]);
        std::vector<re2::StringPiece> found(static_cast<std::size_t>(group.integer) + 1);
        if (pattern.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, found.data(),
                          static_cast<int>(found.size())) &&
            found.back().data() != nullptr) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how SQLite defines SQLITE_TRANSIENT
            sqlite3_result_text64(context, found.back().data(), found.back().size(), SQLITE_TRANSIENT,
                                  SQLITE_UTF8);
        }
    });
}

/// SQLite turns `text REGEXP pattern` into `regexp(pattern, text)`.
void matchByPattern(sqlite3_context* context, std::span<sqlite3_value*> arguments) {
    if (std::ranges::any_of(arguments, isNullArgument))
        return;
    withPattern(context, arguments, 0, [&](const RE2& pattern) {
        const std::string_view text = textOfArgument(arguments[1]);
        sqlite3_result_int(context, RE2::PartialMatch({text.data(), text.size()}, pattern) ? 1 : 0);
    });
}

} // namespace

int addSqlFunctions(sqlite3* database) {
    using Call = void (*)(sqlite3_context*, int, sqlite3_value**);
    int status = SQLITE_OK;
    const auto add = [&](const char* name, int arguments, Call scalar, Call step = nullptr,
                         void (*finish)(sqlite3_context*) = nullptr) {
        if (status == SQLITE_OK)
            status = sqlite3_create_function(database, name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                             nullptr, scalar, step, finish);
    };
    const auto finish = [](sqlite3_context* context) {
        reportingFailure<finishPercentile>(context, 0, nullptr);
    };
    add("median", 1, nullptr, reportingFailure<addToPercentile>, finish);
    add("percentile", 2, nullptr, reportingFailure<addToPercentile>, finish);
    add("regexp_extract", 2, reportingFailure<extractByPattern>);
    add("regexp_extract", 3, reportingFailure<extractByPattern>);
    add("regexp", 2, reportingFailure<matchByPattern>);
    return status;
}

} // namespace wakeline
