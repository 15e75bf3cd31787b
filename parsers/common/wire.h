#pragma once

#include <protozero/types.hpp>
#include <protozero/varint.hpp>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace wakeline {

// A key is a field's number and wire type together, so a field of the wrong type matches no case.
constexpr std::uint32_t numberKey(std::uint32_t field) {
    return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}
constexpr std::uint32_t bytesKey(std::uint32_t field) {
    return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}
constexpr std::uint32_t doubleKey(std::uint32_t field) {
    return protozero::tag_and_type(field, protozero::pbf_wire_type::fixed64);
}

/// Walks the fields of a protobuf message. Unlike protozero::pbf_reader it takes every field number, never
/// throws or asserts, and can give the start of a field that is cut short.
class Fields {
public:
    explicit Fields(std::string_view message) : at_(message.data()), end_(at_ + message.size()) {}

    /// Moves to the next whole field.
    bool next() { return nextOrPart() && !isBroken_; }

    /// The same, but the last field may be bytes that are cut short, and then isBroken() is true.
    [[gnu::always_inline]] bool nextOrPart() {
        if (at_ == end_)
            return false;
        fieldStart_ = at_;
        try {
            const std::uint64_t key = protozero::decode_varint(&at_, end_);
            key_ = static_cast<std::uint32_t>(key);
            if (key != key_ || field() == 0)
                return fail();
            if (key_ != numberKey(field()) && !isBytes())
                return readFixed();
            number_ = protozero::decode_varint(&at_, end_);
        } catch (const protozero::exception&) {
            return fail();
        }
        if (isBytes()) {
            const auto left = static_cast<std::uint64_t>(end_ - at_);
            isBroken_ = number_ > left;
            bytes_ = {at_, static_cast<std::size_t>(std::min(number_, left))};
            at_ += bytes_.size();
        }
        return true;
    }

    [[nodiscard]] std::uint32_t key() const { return key_; }
    [[nodiscard]] std::uint32_t field() const { return key_ >> 3; }
    [[nodiscard]] bool isBytes() const { return key_ == bytesKey(field()); }
    /// A varint, the bits of a fixed field, or the length that bytes claim.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    [[nodiscard]] std::int32_t int32() const { return static_cast<std::int32_t>(number_); }
    [[nodiscard]] std::int64_t int64() const { return static_cast<std::int64_t>(number_); }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }
    /// With its key.
    [[nodiscard]] std::string_view whole() const { return {fieldStart_, at_}; }

    /// Whether the walk met damage or a cut, and where the field starts that it last tried.
    [[nodiscard]] bool isBroken() const { return isBroken_; }
    [[nodiscard]] const char* fieldStart() const { return fieldStart_; }

    /// Calls `take` with each number of a repeated field, packed or not.
    template <typename Take>
    void forEachNumber(Take take) const {
        if (!isBytes()) {
            take(number_);
            return;
        }
        const char* const end = bytes_.data() + bytes_.size();
        try {
            for (const char* at = bytes_.data(); at != end;)
                take(protozero::decode_varint(&at, end));
        } catch (const protozero::exception&) {
            return; // the whole numbers were taken
        }
    }

private:
    bool fail() {
        isBroken_ = true;
        at_ = end_;
        return false;
    }

    bool readFixed() {
        const bool isShort = key_ == protozero::tag_and_type(field(), protozero::pbf_wire_type::fixed32);
        const int size = isShort ? 4 : 8;
        if ((!isShort && key_ != doubleKey(field())) || end_ - at_ < size)
            return fail();
        number_ = 0;
        for (int byte = 0; byte < size; ++byte)
            number_ |= std::uint64_t{static_cast<unsigned char>(*at_++)} << (8 * byte);
        return true;
    }

    const char* at_;
    const char* end_;
    const char* fieldStart_ = nullptr;
    std::uint32_t key_ = 0;
    bool isBroken_ = false;
    std::uint64_t number_ = 0;
    std::string_view bytes_;
};

/// The first field of that number, for small messages. Empty or 0 if there is none.
inline std::string_view bytesIn(std::string_view message, std::uint32_t field) {
    for (Fields fields(message); fields.next();) {
        if (fields.key() == bytesKey(field))
            return fields.bytes();
    }
    return {};
}
inline std::uint64_t numberIn(std::string_view message, std::uint32_t field, std::uint64_t absent = 0) {
    for (Fields fields(message); fields.next();) {
        if (fields.key() == numberKey(field))
            return fields.number();
    }
    return absent;
}

/// These two encode one field. A message is its fields, one after the other.
inline std::string varintField(std::uint32_t field, std::uint64_t value) {
    std::string out;
    protozero::write_varint(std::back_inserter(out), numberKey(field));
    protozero::write_varint(std::back_inserter(out), value);
    return out;
}
inline std::string bytesField(std::uint32_t field, std::string_view bytes) {
    std::string out;
    protozero::write_varint(std::back_inserter(out), bytesKey(field));
    protozero::write_varint(std::back_inserter(out), bytes.size());
    return out.append(bytes);
}

} // namespace wakeline
