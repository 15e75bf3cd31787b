#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace wakeline {

/// A regular file, open for reading at any offset from any thread. It is read, not mapped: a mapped file that
/// someone truncates kills the process.
class InputFile {
public:
    /// Throws Error with the cause, but without the path, which callers add.
    explicit InputFile(const std::string& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const std::string& path() const { return path_; }
    /// The size when it was opened.
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Returns how many bytes were read, which is fewer than asked only at the end of the file.
    std::size_t readInto(std::uint64_t offset, std::span<char> out) const;
    /// Up to `size` bytes.
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;

private:
    std::string path_;
    int descriptor_;
    std::uint64_t size_ = 0;
};

} // namespace wakeline
