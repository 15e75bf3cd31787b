#include "parsers/io/stream_decompressor.h"

#include "parsers/io/spool.h"

#include <zlib.h>
#include <zstd.h>

namespace wakeline {

struct StreamDecompressor::Codecs {
    ZSTD_DCtx* zstd = nullptr;
    z_stream zlib{};
};

StreamDecompressor::StreamDecompressor(Compression compression)
    : codecs_(std::make_unique<Codecs>()), plain_(std::size_t{128} << 10, '\0') {
    constexpr int eitherHeader = MAX_WBITS + 32;
    if (compression == Compression::Zstd ? (codecs_->zstd = ZSTD_createDCtx()) == nullptr
                                         : inflateInit2(&codecs_->zlib, eitherHeader) != Z_OK)
        throw std::bad_alloc();
}

StreamDecompressor::~StreamDecompressor() {
    if (codecs_->zstd != nullptr)
        ZSTD_freeDCtx(codecs_->zstd);
    else
        inflateEnd(&codecs_->zlib);
}

bool StreamDecompressor::feed(std::string_view packed, const Sink& sink) {
    constexpr std::size_t piece = 1 << 30; // zlib counts in 32 bits
    for (std::size_t at = 0; at < packed.size() && !isDamaged_; at += piece)
        isDamaged_ = !(codecs_->zstd != nullptr ? feedZstd(packed.substr(at, piece), sink)
                                                : feedZlib(packed.substr(at, piece), sink));
    return !isDamaged_;
}

bool StreamDecompressor::feedZlib(std::string_view packed, const Sink& sink) {
    z_stream& stream = codecs_->zlib;
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    do {
        if (isAtEnd_) {
            // Tapes and some copying tools fill the last block with zeros.
            for (; stream.avail_in != 0 && *stream.next_in == 0; --stream.avail_in)
                ++stream.next_in;
            if (stream.avail_in == 0)
                return true;
            inflateReset(&stream);
        }
        stream.next_out = reinterpret_cast<Bytef*>(plain_.data());
        stream.avail_out = static_cast<uInt>(plain_.size());
        const int status = inflate(&stream, Z_NO_FLUSH);
        sink({plain_.data(), plain_.size() - stream.avail_out});
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return false;
        isAtEnd_ = status == Z_STREAM_END;
    } while (stream.avail_in != 0 || (stream.avail_out == 0 && !isAtEnd_));
    return true;
}

bool StreamDecompressor::feedZstd(std::string_view packed, const Sink& sink) {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{plain_.data(), plain_.size(), 0};
    do {
        out.pos = 0;
        const std::size_t status = ZSTD_decompressStream(codecs_->zstd, &out, &in);
        sink({plain_.data(), out.pos});
        if (ZSTD_isError(status) != 0)
            return false;
        isAtEnd_ = status == 0;
    } while (in.pos < in.size || (out.pos == out.size && !isAtEnd_));
    return true;
}

std::unique_ptr<InputFile> unpackZlib(const InputFile& file, Diagnostics& diagnostics, Job& job) {
    constexpr std::uint64_t step = 64 << 10;
    const ProgressStage stage(job, 0.4);
    auto spool = std::make_unique<Spool>(file);
    StreamDecompressor decompressor(Compression::Zlib);
    const auto keep = [&](std::string_view plain) {
        job.throwIfCancelled();
        spool->append(plain);
    };
    bool isSound = true;
    for (std::uint64_t offset = 0; isSound && offset < file.size(); offset += step) {
        isSound = decompressor.feed(file.read(offset, step), keep);
        job.setProgress(offset, file.size());
    }
    if (!isSound)
        diagnostics.add(Problem::DamagedStream);
    else if (!decompressor.isAtEnd())
        diagnostics.add(Problem::TruncatedFile);
    return spool;
}

} // namespace wakeline
