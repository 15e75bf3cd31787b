#include "parsers/lldb/psb_blocks.h"

#ifdef WAKELINE_HAS_LIBIPT
#include <intel-pt.h>
#endif

namespace wakeline::lldb {

#ifdef WAKELINE_HAS_LIBIPT

namespace {

constexpr ProblemWording damagedPsb{
    "damaged_psb", "The headers of PSB blocks cannot be decoded. Their bytes count to the block before."};

using PacketDecoder = std::unique_ptr<pt_packet_decoder, decltype(&pt_pkt_free_decoder)>;

PacketDecoder decoderFor(std::string& bytes) {
    pt_config config{};
    config.size = sizeof config;
    config.begin = reinterpret_cast<std::uint8_t*>(bytes.data());
    config.end = config.begin + bytes.size();
    PacketDecoder decoder(pt_pkt_alloc_decoder(&config), pt_pkt_free_decoder);
    if (!decoder)
        throw std::bad_alloc();
    return decoder;
}

/// Reads the header of the PSB at `offset`. One that is damaged after its TSC still counts.
bool readPsbHeader(pt_packet_decoder* decoder, std::uint64_t offset, PsbBlock& block) {
    pt_packet packet{};
    if (pt_pkt_sync_set(decoder, offset) < 0 || pt_pkt_next(decoder, &packet, sizeof packet) < 0)
        return false;
    while (pt_pkt_next(decoder, &packet, sizeof packet) >= 0 && packet.type != ppt_psb) {
        if (packet.type == ppt_tsc && !block.tsc)
            block.tsc = packet.payload.tsc.tsc;
        if (std::uint64_t end = 0;
            (packet.type == ppt_psbend || packet.type == ppt_ovf) && pt_pkt_get_offset(decoder, &end) >= 0) {
            block.headerSize = static_cast<std::uint32_t>(end - offset);
            return true;
        }
    }
    return block.tsc.has_value();
}

} // namespace

bool canFindPsbBlocks() {
    return true;
}

std::vector<PsbBlock> findPsbBlocks(const InputFile& file, Diagnostics& diagnostics, const Job& job) {
    constexpr std::uint64_t readSize = 1 << 20;
    // Enough for the header of a block that starts at the end of a read.
    constexpr std::uint64_t overlap = 4096;
    std::vector<PsbBlock> blocks;
    for (std::uint64_t start = 0; start < file.size(); start += readSize) {
        job.throwIfCancelled();
        std::string bytes = file.read(start, readSize + overlap);
        const PacketDecoder finder = decoderFor(bytes);
        const PacketDecoder reader = decoderFor(bytes);
        std::uint64_t offset = 0;
        for (std::uint64_t least = 0;
             pt_pkt_sync_forward(finder.get()) >= 0 && pt_pkt_get_sync_offset(finder.get(), &offset) >= 0 &&
             offset >= least && offset < readSize;
             least = offset + 1) {
            if (PsbBlock block{start + offset, 0, {}}; readPsbHeader(reader.get(), offset, block))
                blocks.push_back(block);
            else
                diagnostics.add(damagedPsb);
        }
    }
    for (std::size_t index = 0; index < blocks.size(); ++index)
        blocks[index].size =
            (index + 1 < blocks.size() ? blocks[index + 1].offset : file.size()) - blocks[index].offset;
    return blocks;
}

#else

bool canFindPsbBlocks() {
    return false;
}

std::vector<PsbBlock> findPsbBlocks(const InputFile& /*file*/, Diagnostics& /*diagnostics*/,
                                    const Job& /*job*/) {
    return {};
}

#endif

} // namespace wakeline::lldb
