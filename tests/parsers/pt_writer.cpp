#include "tests/parsers/pt_writer.h"

#ifdef WAKELINE_HAS_LIBIPT
#include <intel-pt.h>
#endif

#include <array>

namespace wakeline::testing {

ElfWriter PtWriter::program() {
    using namespace std::string_literals;
    std::string code(0x30, '\xcc');
    code.replace(0, 10, "\xe8\x0b\0\0\0\x90\x74\xf8\x0f\x05"s); // call foo; nop; jz main; syscall
    code.replace(0x10, 6, "\xe8\x0b\0\0\0\xc3"s);               // call bar; ret
    code.replace(0x20, 4, "\x90\x74\0\xc3"s);                   // nop; jz on; ret
    code.replace(0x2e, 2, "\xeb\xfe");                          // jmp to itself
    return {code, {{"main", 0, 10}, {"_Z3foov", 0x10, 6}, {"bar", 0x20, 4}}};
}

#ifdef WAKELINE_HAS_LIBIPT

void PtWriter::add(const pt_packet& packet) {
    std::array<std::uint8_t, 32> buffer{};
    pt_config config{};
    config.size = sizeof config;
    config.begin = buffer.data();
    config.end = buffer.data() + buffer.size();
    pt_encoder* encoder = pt_alloc_encoder(&config);
    bytes.append(reinterpret_cast<const char*>(buffer.data()),
                 static_cast<std::size_t>(pt_enc_next(encoder, &packet)));
    pt_free_encoder(encoder);
}

void PtWriter::addAddress(int type, std::optional<std::uint64_t> address) {
    add({static_cast<pt_packet_type>(type),
         0,
         {.ip = {address ? pt_ipc_sext_48 : pt_ipc_suppressed, address.value_or(0)}}});
}

void PtWriter::addTime(std::optional<std::uint64_t> tsc) {
    if (tsc)
        add({ppt_tsc, 0, {.tsc = {*tsc & ((std::uint64_t{1} << 56) - 1)}}});
}

void PtWriter::addBranches(unsigned count, unsigned taken) {
    add({ppt_tnt_8, 0, {.tnt = {static_cast<std::uint8_t>(count), taken}}});
}

PtWriter& PtWriter::psb(std::optional<std::uint64_t> tsc, std::optional<std::uint64_t> running) {
    add({ppt_psb, 0, {}});
    addTime(tsc);
    if (running) {
        add({ppt_mode, 0, {.mode = {pt_mol_exec, {.exec = {1, 0}}}}});
        addAddress(ppt_fup, running);
    }
    add({ppt_psbend, 0, {}});
    return *this;
}

PtWriter& PtWriter::enable(std::uint64_t address, std::optional<std::uint64_t> tsc) {
    addTime(tsc);
    add({ppt_mode, 0, {.mode = {pt_mol_exec, {.exec = {1, 0}}}}});
    addAddress(ppt_tip_pge, address);
    return *this;
}

PtWriter& PtWriter::round(bool isLast) {
    addBranches(3, 0b011); // a return to a call that was seen is a taken branch
    return endRound(isLast);
}

PtWriter& PtWriter::restOfRound(bool isLast) {
    addBranches(1, 0);
    addAddress(ppt_tip, mainAddress + 0x15);
    addAddress(ppt_tip, mainAddress + 5);
    return endRound(isLast);
}

PtWriter& PtWriter::endRound(bool isLast) {
    addBranches(1, isLast ? 0 : 1);
    if (isLast)
        addAddress(ppt_tip_pgd, {});
    return *this;
}

#else

PtWriter& PtWriter::psb(std::optional<std::uint64_t> /*tsc*/, std::optional<std::uint64_t> /*running*/) {
    return *this;
}
PtWriter& PtWriter::enable(std::uint64_t /*address*/, std::optional<std::uint64_t> /*tsc*/) {
    return *this;
}
PtWriter& PtWriter::round(bool /*isLast*/) {
    return *this;
}
PtWriter& PtWriter::restOfRound(bool /*isLast*/) {
    return *this;
}

#endif

} // namespace wakeline::testing
