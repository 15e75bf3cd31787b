#include "tests/parsers/perfetto_writer.h"

#include <zlib.h>
#include <zstd.h>

#include <bit>
#include <numeric>

namespace wakeline::testing {

void Proto::varint(std::uint64_t value) {
    for (; value > 127; value >>= 7)
        bytes_ += static_cast<char>(value | 128);
    bytes_ += static_cast<char>(value);
}

Proto& Proto::number(unsigned field, std::int64_t value) {
    varint(field << 3);
    varint(value);
    return *this;
}

Proto& Proto::real(unsigned field, double value) {
    varint(field << 3 | 1);
    for (int shift = 0; shift < 64; shift += 8)
        bytes_ += static_cast<char>(std::bit_cast<std::uint64_t>(value) >> shift);
    return *this;
}

Proto& Proto::text(unsigned field, const std::string& value) {
    varint(field << 3 | 2);
    varint(value.size());
    bytes_ += value;
    return *this;
}

Proto& Proto::packed(unsigned field, const std::vector<std::int64_t>& values) {
    Proto run;
    for (const std::int64_t value : values)
        run.varint(value);
    return message(field, run);
}

std::string framed(const Proto& packet) {
    return Proto().message(1, packet).bytes();
}

std::string compressedPacket(const std::string& packets, bool isZstd) {
    std::string out(packets.size() * 2 + 128, '\0');
    uLongf size = out.size();
    if (isZstd)
        size = ZSTD_compress(out.data(), out.size(), packets.data(), packets.size(), 1);
    else
        compress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(packets.data()),
                 packets.size());
    return framed(Proto().text(isZstd ? 133 : 50, out.substr(0, size)));
}

std::string relayed(const std::string& file, std::uint32_t machine) {
    std::string packets;
    for (std::size_t at = 0; at < file.size();) {
        std::size_t length = 0;
        unsigned shift = 0;
        do
            length |= std::size_t{static_cast<unsigned char>(file[++at]) & 0x7fU}
                      << std::exchange(shift, shift + 7);
        while ((file[at] & 0x80) != 0);
        packets += Proto().text(1, file.substr(at + 1, length) + Proto().number(98, machine).bytes()).bytes();
        at += 1 + length;
    }
    return packets;
}

Proto clockSnapshot(const std::map<int, Timestamp>& readings) {
    Proto clocks;
    for (const auto& [clock, time] : readings)
        clocks.message(1, Proto().number(1, clock).number(2, time));
    return clocks;
}

Proto clockExchange(Duration ahead) {
    constexpr int boot = 6;
    Proto exchange;
    for (const Timestamp sent : {100, 120})
        exchange.message(1, Proto()
                                .message(2, clockSnapshot({{boot, ahead + sent}}))
                                .message(3, clockSnapshot({{boot, sent + 10}})));
    return exchange;
}

PerfettoWriter::PerfettoWriter(Sched sched, std::size_t eventsPerBundle, const std::string& kernel)
    : sched_(sched), eventsPerBundle_(eventsPerBundle) {
    if (!kernel.empty())
        packet(
            Proto().message(45, Proto().message(1, Proto().text(1, "Linux").text(3, kernel))).number(10, 1));
}

std::string PerfettoWriter::comm(Tid tid) const {
    return names_.contains(tid) ? names_.at(tid) : std::string("t").append(std::to_string(tid));
}

void PerfettoWriter::countEvent(std::uint32_t cpu) {
    if (++bundles_[cpu].events == eventsPerBundle_)
        flush(cpu);
}

void PerfettoWriter::compactEvent(At at, unsigned commField, Tid named,
                                  const std::map<unsigned, std::int64_t>& values) {
    Bundle& bundle = bundles_[at.cpu];
    const auto index = std::ranges::find(bundle.comms, comm(named)) - bundle.comms.begin();
    if (index == std::ssize(bundle.comms))
        bundle.comms.push_back(comm(named));
    bundle.columns[commField].push_back(index);
    for (const auto& [field, value] : values)
        bundle.columns[field].push_back(value);
    countEvent(at.cpu);
}

void PerfettoWriter::switchTo(At at, Tid next, unsigned previousState) {
    previousState = stateBits(previousState, at);
    setLastCpu(next, at.cpu);
    if (sched_ == Sched::Compact)
        return compactEvent(at, 6, next, {{1, at.time}, {2, previousState}, {3, next}, {4, 120}});
    Proto payload;
    payload.text(1, comm(at.tid)).number(2, at.tid).number(3, 120).number(4, previousState);
    event(at, 4, payload.text(5, comm(next)).number(6, next).number(7, 120));
}

void PerfettoWriter::waking(At at, Tid woken, unsigned flags) {
    const std::uint32_t lastCpu = lastCpus_.try_emplace(woken, at.cpu).first->second;
    if (sched_ == Sched::Compact)
        return compactEvent(at, 11, woken, {{7, at.time}, {8, woken}, {9, lastCpu}, {10, 120}, {12, flags}});
    event(at, 20, Proto().text(1, comm(woken)).number(2, woken).number(3, 120).number(5, lastCpu));
}

void PerfettoWriter::marker(At at, const std::string& text) {
    event(at, 3, Proto().text(2, text + '\n'));
}

void PerfettoWriter::newTask(At at, Tid child, bool isThread) {
    event(at, 235, Proto().number(1, child).text(2, comm(child)).number(3, isThread ? 0x10000 : 0));
}

void PerfettoWriter::rename(At at, const std::string& name) {
    event(at, 236, Proto().number(1, at.tid).text(2, comm(at.tid)).text(3, name));
    setName(at.tid, name);
}

void PerfettoWriter::event(At at, unsigned type, const Proto& payload) {
    bundles_[at.cpu].fields.message(2, Proto().number(1, at.time).number(2, at.tid).message(type, payload));
    countEvent(at.cpu);
}

void PerfettoWriter::lose(std::uint32_t cpu) {
    flush(cpu);
    bundles_[cpu].fields.number(3, 1);
}

void PerfettoWriter::flush(std::uint32_t cpu, const Proto& extra) {
    auto entry = bundles_.extract(cpu);
    if (entry.empty())
        return;
    Bundle& bundle = entry.mapped();
    Proto compact;
    for (const std::string& name : bundle.comms)
        compact.text(5, name);
    for (auto& [field, values] : bundle.columns) {
        if (field == 1 || field == 7)
            std::adjacent_difference(values.begin(), values.end(), values.begin());
        compact.packed(field, values);
    }
    if (!bundle.columns.empty())
        bundle.fields.message(4, compact);
    const std::string bytes = Proto().number(1, cpu).bytes() + bundle.fields.bytes() + extra.bytes();
    file_ += framed(Proto().text(1, bytes).number(10, ftraceSequence));
}

void PerfettoWriter::packet(const Proto& packet) {
    file_ = bytes() + framed(packet);
}

std::string PerfettoWriter::bytes() {
    while (!bundles_.empty())
        flush(bundles_.begin()->first);
    return file_;
}

} // namespace wakeline::testing
