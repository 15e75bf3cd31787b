#include "model/filter/cell_condition.h"

#include "model/base/text.h"
#include "model/filter/filter.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace wakeline {
namespace {

/// Empty if the value is no number.
Cell numberOfFilterValue(std::string_view text, bool isTimestamp, const Trace& trace) {
    const bool isOffset = text.starts_with('+');
    const Cell plain = Cell::ofText(text.substr(isOffset ? 1 : 0)).asNumber();
    // There are no fractions of a nanosecond, so a time stamp with a point is in seconds, as traces print it.
    const bool isTime = !plain.isNumber() || (isTimestamp && (isOffset || contains(text, ".")));
    if (const auto time = isTime ? TimeArgument::parse(text) : std::nullopt)
        return Cell::ofInteger(time->resolve(trace.clock(), isTimestamp ? trace.timelineStart() : 0));
    return plain.isNumber() ? Cell{plain.type, plain.integer} : Cell();
}

} // namespace

CellCondition::CellCondition(const FilterNode& node, const ColumnInfo& column, const Trace& trace)
    : op_(node.op), isNegated_(op_ == FilterOperator::NotEqual || op_ == FilterOperator::NoMatch),
      isQuoted_(node.value.kind == FilterToken::Kind::Quoted), text_(node.value.text) {
    using enum FilterOperator;
    if (op_ == Match || op_ == NoMatch) {
        pattern_ = std::make_shared<const re2::RE2>(text_, re2::RE2::Quiet);
        if (!pattern_->ok()) {
            throw FilterError(fmt::format("This is no regular expression: {}.", pattern_->error()),
                              node.value.offset, node.value.length);
        }
        return;
    }
    const bool isNumeric = column.isNumeric();
    number_ = numberOfFilterValue(text_, isNumeric && column.name == "ts_ns", trace);
    if (isNumeric && number_.isEmpty() && !text_.empty()) {
        throw FilterError(
            fmt::format("{} needs a number{}.", node.name.text,
                        column.name.ends_with("_ns") ? ", which may end in s, ms, us or ns" : ""),
            node.value.offset, node.value.length);
    }
    accepts_ = {op_ == Less || op_ == AtMost || op_ == NotEqual,
                op_ == Equal || op_ == AtMost || op_ == AtLeast,
                op_ == Greater || op_ == AtLeast || op_ == NotEqual};
}

bool CellCondition::seemsMistypedNumber() const {
    if (!isTextual() || pattern_ || text_.empty())
        return false;
    // Digits, and then what may be meant as a unit of time. `8,0` and `1f` are ways to print a number.
    return isOrdering() || re2::RE2::FullMatch(text_, "[-+]?[.,]?[0-9][0-9.,_]* ?(?i:[smunµ])\\pL*");
}

bool CellCondition::acceptsUnnegated(std::partial_ordering order) const {
    if (order == std::partial_ordering::unordered)
        return false;
    return accepts_[std::is_lt(order) ? 0 : std::is_gt(order) ? 2 : 1] != isNegated_;
}

bool CellCondition::holdsUnnegated(const Cell& cell) const {
    if (pattern_) {
        const std::string digits = cell.isNumber() ? cell.toString() : std::string();
        const std::string_view text = cell.isNumber() ? digits : cell.text;
        return re2::RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), *pattern_);
    }
    const bool isEquality = op_ == FilterOperator::Equal || op_ == FilterOperator::NotEqual;
    if (cell.isEmpty())
        return isEquality && text_.empty();
    if (!number_.isEmpty() && (cell.isNumber() || !isQuoted_)) {
        if (const Cell number = cell.asNumber(); number.isNumber())
            return acceptsUnnegated(compareNumbers(number, number_));
        return isEquality && cell.text == text_;
    }
    return !cell.isNumber() && acceptsUnnegated(cell.text <=> text_);
}

} // namespace wakeline
