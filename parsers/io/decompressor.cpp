#include "parsers/io/decompressor.h"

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

} // namespace wakeline
