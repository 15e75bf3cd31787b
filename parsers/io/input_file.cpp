#include "parsers/io/input_file.h"

#include <algorithm>

namespace wakeline {

std::string InputFile::read(std::uint64_t offset, std::uint64_t size) const {
    std::string bytes(offset < this->size() ? std::min(size, this->size() - offset) : 0, '\0');
    bytes.resize(readInto(offset, bytes));
    return bytes;
}

} // namespace wakeline
