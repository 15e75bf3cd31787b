#pragma once

#include "model/base/job.h"
#include "model/source/diagnostics.h"
#include "parsers/io/input_file.h"

#include <exception>
#include <optional>

struct archive;

namespace wakeline {

/// Reads zip, tar, xz, bzip2, lz4 and zstd through libarchive. What it unpacks stays in memory, so a member's
/// name is never used as a path.
class Archive {
public:
    enum class Kind : std::uint8_t {
        Stream, ///< xz, bzip2, lz4 or zstd, around one nameless file
        Files,  ///< zip or tar
    };

    /// Null if `file` is not of that kind. Throws Error if it is, and yet nothing can be unpacked.
    static std::unique_ptr<Archive> open(const InputFile& file, Kind kind, Diagnostics& diagnostics,
                                         Job& job);

    Archive(const InputFile& file, Diagnostics& diagnostics, Job& job);
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    ~Archive();

    /// For a stream: how many compressors lie around the file.
    [[nodiscard]] int layers() const;

    /// Moves to the next regular file and returns its name. A stream is at its only file from the start.
    std::optional<std::string> nextFile();
    /// The first bytes of the present file. Call it once, before unpack().
    std::string_view head(std::size_t size);
    /// All of the present file. What comes before a cut or damage is kept, with a diagnostic.
    std::unique_ptr<InputFile> unpack();

private:
    bool start(Kind kind);
    /// Returns how much of `out` it filled, which is 0 at the end and at a fault.
    std::size_t read(std::span<char> out);
    /// Throws, or adds a diagnostic, for the library's last error. `isAllLost` if nothing can be kept.
    void noteFault(bool isAllLost);

    // The library calls these, so they keep an exception in `thrown_` until it has returned.
    std::int64_t supply(const void** bytes) noexcept;
    std::int64_t seek(std::int64_t offset, int whence) noexcept;

    const InputFile& file_;
    Diagnostics& diagnostics_;
    Job& job_;
    ::archive* reader_;
    std::uint64_t offset_ = 0;
    std::string packed_;
    std::string head_;
    std::exception_ptr thrown_;
    bool hasFileEnded_ = false;
    bool hasFault_ = false;
};

} // namespace wakeline
