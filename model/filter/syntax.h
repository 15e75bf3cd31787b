#pragma once

#include "model/filter/tokens.h"

namespace wakeline {

constexpr std::size_t longestFilter = 8192;
constexpr unsigned deepestFilter = 64;

/// A filter as it is written, before any table gives its names a meaning.
struct FilterNode {
    enum class Kind : std::uint8_t { All, Any, Not, Compare, Words };

    Kind kind = Kind::All;
    std::vector<FilterNode> children = {};
    /// Compare has all three, and Words only a value.
    FilterToken name = {};
    FilterOperator op = FilterOperator::Equal;
    FilterToken value = {};
};

/// Throws FilterError. An empty text gives All of nothing; one that is no attempt at an expression, Words.
FilterNode parseFilter(std::string_view text);

} // namespace wakeline
