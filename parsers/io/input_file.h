#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace wakeline {

/// Bytes that can be read at any offset, from any thread.
class InputFile {
public:
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    virtual ~InputFile() = default;

    /// As the user gave it, for messages.
    [[nodiscard]] const std::string& path() const { return path_; }
    /// The size when it was opened.
    [[nodiscard]] virtual std::uint64_t size() const = 0;

    /// Returns how many bytes were read, which is fewer than asked only at the end of the file. Throws Error
    /// with the cause, but without the path, which callers add.
    virtual std::size_t readInto(std::uint64_t offset, std::span<char> out) const = 0;
    /// Up to `size` bytes.
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;

protected:
    explicit InputFile(std::string path) : path_(std::move(path)) {}

private:
    std::string path_;
};

} // namespace wakeline
