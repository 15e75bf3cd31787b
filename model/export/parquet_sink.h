#pragma once

#include "model/base/job.h"
#include "model/export/row_sink.h"

namespace wakeline {

using ParquetMetadata = std::vector<std::pair<std::string, std::string>>;

/// Its memory does not grow with the rows. A column whose type only its cells tell makes the rows wait in a
/// temporary file, and `job` can cancel their writing.
std::unique_ptr<RowSink> makeParquetSink(ByteSink bytes, ParquetMetadata metadata, const Job& job);

} // namespace wakeline
