#pragma once

#include <string>
#include <string_view>

namespace wakeline {

/// For HTML and SVG, between tags or in an attribute. Whatever a trace holds stays text.
std::string markupText(std::string_view text);

/// As much of a text as fits in a box of an SVG picture, as markup. Letters are taken to be `letterWidth`
/// wide.
std::string fittedMarkup(std::string_view text, double width, double letterWidth);

} // namespace wakeline
