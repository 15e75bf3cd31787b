#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace wakeline {

inline void appendVarint(std::string& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        out += static_cast<char>(value | 0x80);
    out += static_cast<char>(value);
}

inline void appendZigzag(std::string& out, std::int64_t value) {
    appendVarint(out, static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63));
}

/// One structure in Thrift's compact protocol, as far as Parquet needs it. Fields come in the order of their
/// numbers, at most 15 apart. libthrift would bring OpenSSL and Qt 5 into the package for these few lines.
class ThriftStruct {
public:
    enum Type : std::uint8_t { Int32 = 5, Int64 = 6, Binary = 8, List = 9, Struct = 12 };

    ThriftStruct& int32(int field, std::int64_t value) { return number(field, Int32, value); }
    ThriftStruct& int64(int field, std::int64_t value) { return number(field, Int64, value); }
    ThriftStruct& binary(int field, std::string_view value) { return put(field, Binary, encoded(value)); }
    ThriftStruct& child(int field, const ThriftStruct& value) { return put(field, Struct, value.bytes()); }
    /// `elements` are encoded, one after the other.
    ThriftStruct& list(int field, Type type, std::size_t count, std::string_view elements) {
        constexpr std::size_t longList = 15;
        std::string header(1, static_cast<char>(std::min(count, longList) << 4 | type));
        if (count >= longList)
            appendVarint(header, count);
        return put(field, List, header.append(elements));
    }

    [[nodiscard]] std::string bytes() const { return bytes_ + '\0'; }
    static std::string encoded(std::string_view text) {
        std::string out;
        appendVarint(out, text.size());
        return out.append(text);
    }

private:
    ThriftStruct& number(int field, Type type, std::int64_t value) {
        appendZigzag(put(field, type, {}).bytes_, value);
        return *this;
    }
    ThriftStruct& put(int field, Type type, std::string_view value) {
        bytes_ += static_cast<char>((field - std::exchange(lastField_, field)) << 4 | type);
        bytes_ += value;
        return *this;
    }

    std::string bytes_;
    int lastField_ = 0;
};

} // namespace wakeline
