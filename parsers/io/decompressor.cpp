#include "parsers/io/decompressor.h"

#include "model/base/memory_guard.h"

#include <zlib.h>
#include <zstd.h>

namespace wakeline {

void Decompressor::ContextDeleter::operator()(ZSTD_DCtx_s* context) const {
    ZSTD_freeDCtx(context);
}

bool Decompressor::unpack(std::string_view packed, std::span<char> out) {
    if (compression_ == Compression::Zlib) {
        uLongf size = out.size();
        return uncompress(reinterpret_cast<Bytef*>(out.data()), &size,
                          reinterpret_cast<const Bytef*>(packed.data()), packed.size()) == Z_OK &&
               size == out.size();
    }
    if (compression_ != Compression::Zstd)
        return false;
    if (!zstd_)
        zstd_.reset(ZSTD_createDCtx());
    if (!zstd_)
        throw std::bad_alloc();
    return ZSTD_decompressDCtx(zstd_.get(), out.data(), out.size(), packed.data(), packed.size()) ==
           out.size();
}

bool Decompressor::unpack(std::string_view packed, std::size_t size, std::string& out) {
    // The most that each format can make of one byte.
    const std::size_t greatestRatio = compression_ == Compression::Zlib ? 1032 : 32768;
    if (compression_ == Compression::None || size / greatestRatio > packed.size())
        return false;
    if (size > out.capacity() && size > 1 << 24)
        requireMemory(size);
    out.resize(size);
    return unpack(packed, std::span(out));
}

} // namespace wakeline
