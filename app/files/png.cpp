#include "app/files/png.h"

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

/// Rows that are compressed apart from the others. The pieces join into one zlib stream.
struct Stripe {
    std::string packed;
    uLong checksum = 0;
    std::size_t plainSize = 0;
};
constexpr int stripeRows = 32;

std::vector<Bytef> filteredRows(const QImage& image, int top, int bottom) {
    const auto width = static_cast<std::size_t>(image.width());
    const auto rowAt = [&](int y) { return reinterpret_cast<const QRgb*>(image.constScanLine(y)); };
    const std::vector<QRgb> blank(width);
    std::vector<Bytef> bytes((1 + 3 * width) * static_cast<std::size_t>(bottom - top));
    Bytef* out = bytes.data();
    for (int y = top; y < bottom; ++y) {
        const QRgb* row = rowAt(y);
        const QRgb* above = y == 0 ? blank.data() : rowAt(y - 1);
        *out++ = upFilter;
        for (std::size_t x = 0; x < width; ++x, out += 3) {
            if (row[x] == above[x])
                continue;
            out[0] = static_cast<Bytef>(qRed(row[x]) - qRed(above[x]));
            out[1] = static_cast<Bytef>(qGreen(row[x]) - qGreen(above[x]));
            out[2] = static_cast<Bytef>(qBlue(row[x]) - qBlue(above[x]));
        }
    }
    return bytes;
}

Stripe compressStripe(const QImage& image, int top) {
    constexpr std::size_t flushBytes = 16;
    const int bottom = std::min(image.height(), top + stripeRows);
    std::vector<Bytef> plain = filteredRows(image, top, bottom);
    z_stream stream{};
    if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> guard(&stream, deflateEnd);
    std::string packed(deflateBound(&stream, plain.size()) + flushBytes, '\0');
    stream.next_in = plain.data();
    stream.avail_in = static_cast<uInt>(plain.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, bottom == image.height() ? Z_FINISH : Z_SYNC_FLUSH);
    return {packed.substr(0, stream.total_out), adler32_z(1, plain.data(), plain.size()), plain.size()};
}

std::string compressedPixels(const QImage& image, const Job& job) {
    std::vector<Stripe> stripes(static_cast<std::size_t>((image.height() + stripeRows - 1) / stripeRows));
    parallelFor(job, stripes.size(), [&](std::size_t index, unsigned) {
        stripes[index] = compressStripe(image, static_cast<int>(index) * stripeRows);
    });
    std::string stream = "\x78\x01";
    uLong checksum = 1;
    for (const Stripe& stripe : stripes) {
        stream += stripe.packed;
        checksum = adler32_combine(checksum, stripe.checksum, static_cast<z_off_t>(stripe.plainSize));
    }
    return stream + bigEndian(static_cast<std::uint32_t>(checksum));
}

} // namespace

std::string encodePng(const QImage& image, const Job& job) {
    constexpr std::string_view eightBitRgb("\x08\x02\0\0\0", 5);
    std::string png = "\x89PNG\r\n\x1a\n";
    appendChunk(png, "IHDR",
                bigEndian(static_cast<std::uint32_t>(image.width()))
                    .append(bigEndian(static_cast<std::uint32_t>(image.height())))
                    .append(eightBitRgb));
    appendChunk(png, "IDAT", compressedPixels(image.convertToFormat(QImage::Format_RGB32), job));
    appendChunk(png, "IEND", {});
    return png;
}

} // namespace wakeline
