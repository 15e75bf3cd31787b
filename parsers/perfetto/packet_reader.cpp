#include "parsers/perfetto/packet_reader.h"

#include "model/base/memory_guard.h"
#include "model/base/text.h"
#include "parsers/common/wire.h"
#include "parsers/io/stream_decompressor.h"

namespace wakeline::perfetto {
namespace {

constexpr char packetTag = 0x0a;
constexpr std::size_t longestFrameHeader = 1 + protozero::max_varint_length;

/// Returns the offset of the first field that is not whole and sound, if there is one.
std::optional<std::size_t> parsePacket(std::string_view bytes, Packet& packet) {
    packet.bytes = bytes;
    Fields fields(bytes);
    while (fields.nextOrPart()) {
        switch (fields.key()) {
        case numberKey(8): packet.timestamp = fields.number(); break;
        case numberKey(10): packet.sequence = fields.int32(); break;
        case numberKey(13):
            packet.clearsState = packet.clearsState || (fields.number() & 1) != 0;
            packet.needsState = (fields.number() & 2) != 0;
            break;
        case numberKey(41): packet.clearsState = packet.clearsState || fields.number() != 0; break;
        case numberKey(42): packet.followsDrop = fields.number() != 0; break;
        case numberKey(58): packet.clock = fields.int32(); break;
        case numberKey(87): packet.startsSequence = fields.number() != 0; break;
        case numberKey(98): packet.machine = static_cast<std::uint32_t>(fields.number()); break;
        case bytesKey(12): packet.internedData = fields.bytes(); break;
        case bytesKey(59): packet.defaults = fields.bytes(); break;
        case numberKey(1):
        case bytesKey(3):
        case bytesKey(8):
        case bytesKey(10): return fields.fieldStart() - bytes.data(); // no packet has these
        default:
            if (fields.isBytes() && packet.kind == 0) {
                packet.kind = fields.field();
                packet.payload = fields.bytes();
                packet.isPayloadCut = fields.isBroken();
            }
        }
    }
    return fields.isBroken() ? std::optional<std::size_t>(fields.fieldStart() - bytes.data()) : std::nullopt;
}

/// A strict test, for a place that only may be the start of a packet. Its cost is bounded.
bool startsSoundPacket(std::string_view bytes) {
    constexpr int mostFields = 16;
    Fields frame(bytes);
    if (!frame.next())
        return false;
    const std::string_view rest = bytes.substr(frame.bytes().data() - bytes.data() + frame.bytes().size());
    if (!rest.empty() && rest.front() != packetTag)
        return false;
    Fields fields(frame.bytes());
    bool isVouchedFor = false;
    for (int count = 0; fields.next(); ++count) {
        if (count == mostFields || fields.key() == numberKey(1))
            return false;
        const bool isBundle = fields.key() == bytesKey(1) && fields.bytes().starts_with(char{numberKey(1)});
        isVouchedFor = isVouchedFor || isBundle || fields.key() == numberKey(10);
    }
    return isVouchedFor && !fields.isBroken();
}

/// The first sound packet that starts before `limit`; npos if there is none.
std::size_t findPacket(std::string_view bytes, std::size_t limit) {
    const std::string_view starts = bytes.substr(0, limit);
    std::size_t at = starts.find(packetTag);
    while (at != std::string_view::npos && !startsSoundPacket(bytes.substr(at)))
        at = starts.find(packetTag, at + 1);
    return at;
}

bool isBinary(std::string_view bytes) {
    const auto isControl = [](char c) { return c >= 0 && c < ' ' && !isSpace(c) && c != '\x1b'; };
    return std::ranges::any_of(bytes, isControl) || validUtf8(bytes) != bytes;
}

} // namespace

bool unpackPackets(const Packet& packet, std::string& bytes) {
    class TooLong : public std::exception {};
    StreamDecompressor decompressor(packet.kind == ZlibPackets ? Compression::Zlib : Compression::Zstd);
    try {
        return decompressor.feed(packet.payload, [&](std::string_view plain) {
            if (bytes.size() + plain.size() > packetLimit)
                throw TooLong();
            bytes += plain;
        }) && decompressor.isAtEnd();
    } catch (const TooLong&) {
        return false;
    }
}

bool startsWithPackets(std::string_view head) {
    // The tag of a packet is also a blank line, and short text can pass for protobuf.
    constexpr std::size_t sniffed = 4096;
    if (!head.starts_with(packetTag) || !isBinary(head.substr(0, sniffed)))
        return false;
    Fields frames(head);
    if (!frames.nextOrPart())
        return false;
    Packet packet;
    const auto brokenAt = parsePacket(frames.bytes(), packet);
    const std::size_t end = frames.bytes().data() - head.data() + frames.bytes().size();
    if (frames.isBroken()) { // it may only be broken where the head ends
        const bool reachesEnd = !brokenAt || frames.bytes().size() - *brokenAt < 2 * longestFrameHeader;
        if (frames.number() <= packetLimit && (packet.isPayloadCut || (packet.kind != 0 && reachesEnd)))
            return true;
    } else if (!brokenAt && (end == head.size() || head[end] == packetTag)) {
        return true;
    }
    return findPacket(head, head.size()) != std::string_view::npos;
}

std::string_view PacketReader::view(std::uint64_t offset, std::size_t size) {
    constexpr std::size_t readAhead = 128 << 10;
    const std::uint64_t left = file_.size() - offset;
    size = std::min<std::uint64_t>(size, left);
    if (offset < bufferStart_ || offset + size > bufferStart_ + buffer_.size()) {
        job_.throwIfCancelled();
        watchMemory();
        buffer_.resize(std::min<std::uint64_t>(left, std::max(readAhead, size + size / 2)));
        bufferStart_ = offset;
        if (file_.readInto(offset, buffer_) != buffer_.size())
            throwFileChanged();
    }
    return std::string_view(buffer_).substr(offset - bufferStart_, size);
}

std::uint64_t PacketReader::findPacketFrom(std::uint64_t offset) {
    constexpr std::size_t step = 1 << 20; // twice the recorder's longest usual packet
    for (; offset < file_.size(); offset += step) {
        if (const std::size_t at = findPacket(view(offset, 2 * step), step); at != std::string_view::npos)
            return offset + at;
    }
    return file_.size();
}

PacketReader::Found PacketReader::next(Packet& packet) {
    if (offset_ == file_.size())
        return Found::End;
    packet = {};
    const std::string_view header = view(offset_, longestFrameHeader);
    Fields frame(header);
    const bool isFrame = header.front() == packetTag && frame.nextOrPart();
    if (!isFrame && header.front() == packetTag && header.size() < longestFrameHeader) {
        offset_ = file_.size();
        packet.isCut = true;
        return Found::Packet;
    }
    if (!isFrame || frame.number() > packetLimit) {
        offset_ = findPacketFrom(offset_ + 1);
        return Found::Damage;
    }

    const std::uint64_t start = offset_ + (frame.bytes().data() - header.data());
    const std::size_t size = frame.number();
    packet.isCut = size > file_.size() - start;
    if (packet.isCut) { // unless sound packets follow, and it is the length that is wrong
        offset_ = findPacketFrom(start);
        if (offset_ != file_.size())
            return Found::Damage;
    }
    const std::string_view bytes = view(start, size + 1);
    const auto brokenAt = parsePacket(bytes.substr(0, size), packet);
    if (brokenAt && !packet.isCut) {
        const bool isFramed = bytes.size() == size || bytes.back() == packetTag;
        offset_ = isFramed ? start + size : findPacketFrom(start + *brokenAt);
        return Found::Damage;
    }
    if (packet.kind != 0)
        packet.payloadOffset = start + (packet.payload.data() - bytes.data());
    offset_ = std::min(start + size, file_.size());
    return Found::Packet;
}

} // namespace wakeline::perfetto
