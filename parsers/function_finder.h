#pragma once

#include "model/trace/symbols.h"

namespace wakeline {

/// Names frames from the files that symbols::SymbolPlaces allows. It opens none until it needs one, and never
/// uses the network.
Symbols::Finder makeFunctionFinder(const std::string& folder, const std::string& tracePath);

} // namespace wakeline
