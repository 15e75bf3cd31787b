#pragma once

#include "model/base/job.h"
#include "model/source/diagnostics.h"
#include "parsers/io/decompressor.h"
#include "parsers/io/input_file.h"

#include <functional>
#include <memory>
#include <string>

namespace wakeline {

/// Unpacks a stream of unknown size, piece by piece. Zlib also takes gzip, and streams may follow each other.
class StreamDecompressor {
public:
    using Sink = std::function<void(std::string_view plain)>;

    explicit StreamDecompressor(Compression compression);
    ~StreamDecompressor();

    /// Gives `sink` all that the bytes so far unpack to. Returns false at damage, after which it takes no
    /// more.
    [[nodiscard]] bool feed(std::string_view packed, const Sink& sink);
    /// Whether the bytes so far end where a stream does.
    [[nodiscard]] bool isAtEnd() const { return isAtEnd_; }

private:
    struct Codecs;

    bool feedZlib(std::string_view packed, const Sink& sink);
    bool feedZstd(std::string_view packed, const Sink& sink);

    std::unique_ptr<Codecs> codecs_;
    std::string plain_;
    bool isAtEnd_ = false;
    bool isDamaged_ = false;
};

/// Unpacks a file of gzip or bare zlib. What comes before a cut or damage is kept, with a diagnostic.
std::unique_ptr<InputFile> unpackZlib(const InputFile& file, Diagnostics& diagnostics, Job& job);

} // namespace wakeline
