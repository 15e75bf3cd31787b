#pragma once

#include <string>
#include <vector>

namespace wakeline::testing {

/// Names and contents. A name that ends in a slash is a folder.
using ArchiveFiles = std::vector<std::pair<std::string, std::string>>;

/// `format` is libarchive's name for it: "zip" or "pax".
std::string archiveOf(const char* format, const ArchiveFiles& files);
/// `filter` is "gzip", "xz", "bzip2", "lz4" or "zstd".
std::string compressedWith(const char* filter, const std::string& bytes);

} // namespace wakeline::testing
