#include "model/base/zstd_frame.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <string>

namespace wakeline {

std::string_view zstdFrameOf(std::string_view plain, int level) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                    ZSTD_freeCCtx);
    thread_local std::string packed;
    if (!context)
        throw std::bad_alloc();
    packed.resize(std::max(packed.size(), ZSTD_compressBound(plain.size())));
    const std::size_t size =
        ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), plain.data(), plain.size(), level);
    if (ZSTD_isError(size) != 0)
        throw std::bad_alloc();
    return {packed.data(), size};
}

} // namespace wakeline
