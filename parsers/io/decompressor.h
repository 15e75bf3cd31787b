#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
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
    /// The same for a size that a file claims. One that `packed` cannot reach costs no memory.
    [[nodiscard]] bool unpack(std::string_view packed, std::size_t size, std::string& out);

private:
    struct ContextDeleter {
        void operator()(ZSTD_DCtx_s* context) const;
    };

    Compression compression_;
    std::unique_ptr<ZSTD_DCtx_s, ContextDeleter> zstd_;
};

} // namespace wakeline
