#include "parsers/io/json_scanner.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

void appendCodePoint(std::uint32_t code, std::string& out) {
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(more == 0 ? code : 0xff80U >> more | code >> (6 * more));
    for (int shift = 6 * (more - 1); shift >= 0; shift -= 6)
        out += static_cast<char>(0x80 | (code >> shift & 0x3f));
}

} // namespace

int JsonScanner::nextByte() {
    if (rest_.empty())
        rest_ = source_();
    if (rest_.empty())
        return -1;
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
}

JsonScanner::Token JsonScanner::next() {
    for (int c = nextByte(); c >= 0; c = nextByte()) {
        switch (c) {
        case '{':
        case '[': ++depth_; return Token::Open;
        case '}':
        case ']': return depth_ == 0 || --depth_ == 0 ? Token::End : Token::Close;
        case ':': return Token::Colon;
        case ',': return Token::Comma;
        case '"': return Token::String;
        default: break;
        }
    }
    return Token::End;
}

bool JsonScanner::takeString(const Sink& sink) {
    constexpr std::size_t pieceSize = 64 << 10;
    std::string piece;
    int c = nextByte();
    for (; c >= 0 && c != '"'; c = nextByte()) {
        if (c == '\\')
            takeEscape(piece);
        else
            piece += static_cast<char>(c);
        if (piece.size() >= pieceSize) {
            sink(piece);
            piece.clear();
        }
    }
    sink(piece);
    return c == '"';
}

std::string JsonScanner::takeShortString() {
    constexpr std::size_t longest = 64;
    std::string text;
    takeString([&](std::string_view piece) { text += piece.substr(0, longest - text.size()); });
    return text;
}

void JsonScanner::takeEscape(std::string& out) {
    const int c = nextByte();
    if (c != 'u') {
        const std::size_t at = std::string_view("bfnrt").find(static_cast<char>(c));
        if (c >= 0)
            out += at == std::string_view::npos ? static_cast<char>(c) : "\b\f\n\r\t"[at];
        return;
    }
    std::string digits;
    while (digits.size() < 4)
        digits += static_cast<char>(nextByte());
    const std::uint32_t code = parseNumber<std::uint32_t>(digits, 16).value_or(0xfffd);
    if (code >> 10 == 0xd800 >> 10)
        highSurrogate_ = code & 0x3ff;
    else
        appendCodePoint(code >> 10 == 0xdc00 >> 10 ? 0x10000 + (highSurrogate_ << 10 | (code & 0x3ff)) : code,
                        out);
}

} // namespace wakeline
