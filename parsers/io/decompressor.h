#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

struct ZSTD_DCtx_s;

namespace wakeline {

enum class Compression : std::uint8_t { None, Zlib, Zstd };

/// Unpacks whole blocks. It keeps working memory, so each thread needs its own.
class Decompressor {
public:
    explicit Decompressor(Compression compression) : compression_(compression) {}

    /// Returns false unless `packed` is sound and fills `out` exactly.
    [[nodiscard]] bool unpack(std::string_view packed, std::span<char> out);

private:
    struct ContextDeleter {
        void operator()(ZSTD_DCtx_s* context) const;
    };

    Compression compression_;
    std::unique_ptr<ZSTD_DCtx_s, ContextDeleter> zstd_;
};

} // namespace wakeline
