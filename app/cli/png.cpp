#include "app/cli/png.h"

#include <zlib.h>

#include <memory>
#include <vector>

namespace wakeline {
namespace {

/// Each byte is stored as its difference from the one above.
constexpr Bytef upFilter = 2;

std::string bigEndian(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void appendChunk(std::string& png, std::string_view type, std::string_view data) {
    png += bigEndian(static_cast<std::uint32_t>(data.size()));
    const std::size_t start = png.size();
    png.append(type).append(data);
    png += bigEndian(static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(&png[start]), png.size() - start)));
}

void appendPixels(std::string& png, const QImage& rgb) {
    z_stream stream{};
    if (deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> guard(&stream, deflateEnd);

    const std::size_t rowBytes = std::size_t{3} * static_cast<std::size_t>(rgb.width());
    const std::vector<uchar> blankRow(rowBytes);
    std::vector<Bytef> filtered(1 + rowBytes, upFilter);
    std::vector<char> packed(1 << 16);
    for (int y = 0; y < rgb.height(); ++y) {
        const uchar* row = rgb.constScanLine(y);
        std::transform(row, row + rowBytes, y == 0 ? blankRow.data() : rgb.constScanLine(y - 1),
                       filtered.begin() + 1, std::minus<uchar>());
        stream.next_in = filtered.data();
        stream.avail_in = static_cast<uInt>(filtered.size());
        do {
            stream.next_out = reinterpret_cast<Bytef*>(packed.data());
            stream.avail_out = static_cast<uInt>(packed.size());
            deflate(&stream, y + 1 == rgb.height() ? Z_FINISH : Z_NO_FLUSH);
            if (stream.avail_out != packed.size())
                appendChunk(png, "IDAT", {packed.data(), packed.size() - stream.avail_out});
        } while (stream.avail_out == 0);
    }
}

} // namespace

std::string encodePng(const QImage& image) {
    constexpr std::string_view eightBitRgb("\x08\x02\0\0\0", 5);
    std::string png = "\x89PNG\r\n\x1a\n";
    appendChunk(png, "IHDR",
                bigEndian(static_cast<std::uint32_t>(image.width()))
                    .append(bigEndian(static_cast<std::uint32_t>(image.height())))
                    .append(eightBitRgb));
    appendPixels(png, image.convertToFormat(QImage::Format_RGB888));
    appendChunk(png, "IEND", {});
    return png;
}

} // namespace wakeline
