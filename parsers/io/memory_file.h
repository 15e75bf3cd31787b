#pragma once

#include "parsers/io/input_file.h"

namespace wakeline {

/// Bytes in memory, for code that reads a file.
class MemoryFile final : public InputFile {
public:
    explicit MemoryFile(std::string bytes, std::string path = {})
        : InputFile(std::move(path)), bytes_(std::move(bytes)) {}

    [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
    std::size_t readInto(std::uint64_t offset, std::span<char> out) const override {
        return offset < bytes_.size() ? bytes_.copy(out.data(), out.size(), offset) : 0;
    }

private:
    std::string bytes_;
};

} // namespace wakeline
