#pragma once

#include "model/base/job.h"
#include "parsers/io/input_file.h"

#include <optional>
#include <string_view>

namespace wakeline::perfetto {

/// The longest packet, which is also the most that Perfetto's writer can make.
constexpr std::size_t packetLimit = std::size_t{256} << 20;

/// How many compressed packets may lie around another.
constexpr int deepestPackets = 2;

/// The payload fields of TracePacket that are read or copied.
enum PacketKind : std::uint16_t {
    NoPayload = 0,
    FtraceEvents = 1,
    ProcessTree = 2,
    ClockSnapshot = 6,
    SystemStats = 7,
    ProcessStats = 9,
    TrackEvent = 11,
    TraceConfig = 33,
    FtraceStats = 34,
    TraceStats = 35,
    SynchronizationMarker = 36,
    Battery = 38,
    AndroidLog = 39,
    Rails = 40,
    ProcessDescriptor = 43,
    ThreadDescriptor = 44,
    MachineInfo = 45,
    PackagesList = 47,
    ZlibPackets = 50,
    TrackDescriptor = 60,
    ModuleSymbols = 61,
    PerfSample = 66,
    CpuInfo = 67,
    FrameTimeline = 76,
    RemoteClockSync = 107,
    ZstdPackets = 133,
    /// The field `for_testing`, which other readers skip.
    NotesOfCut = 900
};

/// The fields that any TracePacket may have, and its one payload.
struct Packet {
    std::optional<std::uint64_t> timestamp;
    std::optional<std::uint32_t> sequence;
    std::uint32_t clock = 0;
    bool clearsState = false;
    bool needsState = false;
    bool followsDrop = false;
    bool startsSequence = false;
    /// 0 for the host.
    std::uint32_t machine = 0;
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
    /// All of it.
    std::string_view bytes;

    [[nodiscard]] bool holdsPackets() const { return kind == ZlibPackets || kind == ZstdPackets; }
};

/// Returns false at damage, a cut or the limit. What came before is kept.
bool unpackPackets(const Packet& packet, std::string& bytes);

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
