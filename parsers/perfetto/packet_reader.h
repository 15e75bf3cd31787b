#pragma once

#include "model/base/job.h"
#include "parsers/io/input_file.h"

#include <optional>
#include <string_view>

namespace wakeline::perfetto {

/// The longest packet, which is also the most that Perfetto's writer can make.
constexpr std::size_t packetLimit = std::size_t{256} << 20;

/// The fields that any TracePacket may have, and its one payload.
struct Packet {
    std::optional<std::uint64_t> timestamp;
    std::optional<std::uint32_t> sequence;
    std::uint32_t clock = 0;
    bool clearsState = false;
    bool needsState = false;
    bool followsDrop = false;
    bool startsSequence = false;
    bool isFromHost = true;
    std::string_view internedData;
    std::optional<std::string_view> defaults;

    /// The payload's field number; 0 if there is none.
    std::uint32_t kind = 0;
    std::string_view payload;
    /// Where the payload lies in what is being read.
    std::uint64_t payloadOffset = 0;
    bool isPayloadCut = false;
    /// The file ends inside this packet.
    bool isCut = false;
};

/// Whether the first bytes of a file are packets. The format has no signature.
bool startsWithPackets(std::string_view head);

/// Cuts a `Trace` message into packets, and finds the next sound one after damage.
class PacketReader {
public:
    enum class Found : std::uint8_t { Packet, Damage, End };

    PacketReader(const InputFile& file, const Job& job) : file_(file), job_(job) {}

    /// The packet's bytes are valid until the next call.
    Found next(Packet& packet);
    [[nodiscard]] std::uint64_t offset() const { return offset_; }

private:
    /// `size` bytes, or fewer at the end of the file.
    std::string_view view(std::uint64_t offset, std::size_t size);
    /// The file's size if no sound packet follows.
    std::uint64_t findPacketFrom(std::uint64_t offset);

    const InputFile& file_;
    const Job& job_;
    std::uint64_t offset_ = 0;
    std::string buffer_;
    std::uint64_t bufferStart_ = 0;
};

} // namespace wakeline::perfetto
