#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"
#include "parsers/symbols/symbol_places.h"

namespace wakeline::lldb {

bool recognises(std::string_view head);
/// Without `places` for its executables, no instructions are decoded.
std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, const symbols::SymbolPlaces* places,
                                        Job& job);

} // namespace wakeline::lldb
