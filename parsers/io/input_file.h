#pragma once

#include "model/base/arena.h"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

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
    /// The size of what the user gave, if this was unpacked from that.
    [[nodiscard]] virtual std::uint64_t packedSize() const { return size(); }
    /// Whether it is a file of a zip or tar, so that the files beside path() are not its neighbours.
    [[nodiscard]] virtual bool isMember() const { return false; }
    /// Holds whatever is unpacked from it. Null for plain memory.
    [[nodiscard]] const std::shared_ptr<SlabStore>& scratch() const { return scratch_; }

    /// Returns how many bytes were read, which is fewer than asked only at the end of the file. Throws Error
    /// with the cause, but without the path, which callers add. If the bytes are no longer those that were
    /// opened, that Error is a FileChanged.
    virtual std::size_t readInto(std::uint64_t offset, std::span<char> out) const = 0;
    /// Up to `size` bytes.
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;

protected:
    explicit InputFile(std::string path, std::shared_ptr<SlabStore> scratch = nullptr)
        : path_(std::move(path)), scratch_(std::move(scratch)) {}

private:
    std::string path_;
    std::shared_ptr<SlabStore> scratch_;
};

/// For a record that is not where it was: the cause alone, or a sentence that names the file.
[[noreturn]] void throwFileChanged();
[[noreturn]] void throwFileChanged(const std::string& path);

/// "Cannot VERB PATH: cause."
std::string sentenceNamingFile(std::string_view verb, const std::string& path, std::string_view cause);

/// In a `catch`: turns a cause into that sentence, and keeps its kind of Error. A std::bad_alloc
/// becomes an OutOfMemory, and anything else passes as it is.
[[noreturn]] void rethrowNamingFile(std::string_view verb, const std::string& path);

} // namespace wakeline
