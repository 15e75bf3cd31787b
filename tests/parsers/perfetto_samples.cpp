#include "tests/parsers/perfetto_samples.h"

namespace wakeline::testing {

Proto snapshot(const std::map<int, Timestamp>& readings) {
    Proto clocks;
    for (const auto& [clock, time] : readings)
        clocks.message(1, Proto().number(1, clock).number(2, time));
    return Proto().message(6, clocks);
}

std::string mixedTrace() {
    PerfettoWriter writer(PerfettoWriter::Sched::Compact, 11);
    Timestamp time = 7'000'000'000;
    for (std::uint32_t round = 0; round < 12; ++round) {
        const std::uint32_t cpu = round % 2;
        const auto tid = static_cast<Tid>(200 + round % 3);
        writer.waking({time += 900, cpu, 0}, tid, InIrq);
        writer.switchTo({time += 70, cpu, 0}, tid, Runnable);
        writer.marker({time += 20'000, cpu, tid}, round % 2 == 0 ? "B|200|work" : "E");
        writer.switchTo({time += 5, cpu, tid}, 0);
    }
    return writer.bytes();
}

std::string assortedEvents() {
    PerfettoWriter writer(PerfettoWriter::Sched::Plain);
    const Proto symbols = Proto().message(26, Proto().number(1, 1).text(2, "flush_it"));
    writer.packet(Proto().number(10, PerfettoWriter::ftraceSequence).number(13, 1).message(12, symbols));
    Timestamp time = 0;
    const auto add = [&](unsigned type, const Proto& payload) {
        writer.event({++time, 0, 1}, type, payload);
    };
    add(58, Proto().number(1, 255).number(2, 1));
    add(57, Proto().number(2, 9));
    add(44, Proto().number(1, 259 << 8 | 3).number(3, -5).text(40, "new"));
    add(329, Proto().number(1, 1).number(2, 7).number(2, 8));
    add(327, Proto()
                 .text(1, "my_event")
                 .message(2, Proto().text(1, "who").text(3, "me"))
                 .message(2, Proto().text(1, "delta").number(4, -2)));
    add(65536, Proto().number(7, -3));
    add(19000, Proto().number(1, 4));
    add(348, Proto().number(1, 1).text(4, "vendor").number(5, 'B'));
    add(331, Proto().number(1, 2).number(3, 1));
    writer.marker({++time, 0, 1}, "note: a=1");
    const Proto descriptor =
        Proto().text(1, "described").message(2, Proto().text(1, "level").number(3, 7).number(5, 5));
    writer.flush(0, Proto().message(11, Proto().number(1, 65536).message(2, descriptor)));
    return writer.bytes();
}

std::string trackEvents() {
    enum Uuid : std::uint8_t { OfProcess = 1, OfThread, Network, Bytes, Load };
    std::string file;
    const auto add = [&](Proto packet) { file += framed(packet.number(10, 7)); };
    const auto addEvent = [&](const Proto& event) {
        add(Proto().number(8, 1).number(13, 2).message(11, event));
    };

    const Proto microseconds = Proto().number(1, 64).number(2, 4).number(3, 1).number(4, 1000);
    add(Proto()
            .number(13, 1)
            .number(42, 1)
            .message(6, Proto().message(1, microseconds).message(1, Proto().number(1, 6).number(2, 10'000)))
            .message(59, Proto().number(58, 64).message(11, Proto().number(11, OfThread)))
            .message(12, Proto()
                             .message(1, Proto().number(1, 1).text(2, "gfx"))
                             .message(2, Proto().number(1, 1).text(2, "draw"))));
    const Proto size = Proto()
                           .text(10, "size")
                           .message(11, Proto().text(10, "w").number(4, 3))
                           .message(11, Proto().text(10, "deep").message(12, Proto().number(2, 1)));
    addEvent(Proto().number(9, 1).number(10, 1).number(3, 1).message(4, size));
    addEvent(Proto().number(9, 1).text(23, "fetch").number(11, Network));
    addEvent(Proto().number(9, 3).text(23, "tick"));
    addEvent(Proto().number(9, 2).number(11, Network));
    addEvent(Proto().number(9, 4).number(11, Bytes).number(30, 5));
    addEvent(Proto().number(9, 4).number(11, Bytes).number(30, -2));
    addEvent(Proto().number(9, 2));
    addEvent(Proto().number(9, 4).number(11, Load).real(44, 0.5));

    for (const Proto& descriptor :
         {Proto().number(1, OfProcess).message(3, Proto().number(1, 20).text(6, "app")),
          Proto().number(1, OfThread).message(4, Proto().number(1, 20).number(2, 21).text(5, "ui")),
          Proto().number(1, Network).number(5, OfProcess).text(2, "network"),
          Proto()
              .number(1, Bytes)
              .number(5, Network)
              .text(2, "bytes")
              .message(8, Proto().number(4, 10).number(5, 1)),
          Proto().number(1, Load).text(2, "load").message(8, {})})
        add(Proto().message(60, descriptor));
    return file;
}

std::string profiledTrace() {
    const auto string = [](int id, const char* text) { return Proto().number(1, id).text(2, text); };
    const auto frame = [](int id, int name, int mapping, int address) {
        return Proto().number(1, id).number(2, name).number(3, mapping).number(4, address);
    };
    Proto interned;
    interned.message(5, string(1, "_ZN3app5startEv")).message(5, string(2, "copy"));
    interned.message(17, string(1, "lib"))
        .message(17, string(2, "libapp.so"))
        .message(17, string(3, "kernel"));
    interned.message(19, Proto().number(1, 1).number(7, 1).number(7, 2))
        .message(19, Proto().number(1, 2).number(7, 3));
    interned.message(6, frame(1, 1, 1, 0x10))
        .message(6, frame(2, 0, 1, 0x20))
        .message(6, frame(3, 0, 1, 0x40))
        .message(6, frame(4, 2, 2, 0));
    interned.message(7, Proto().number(1, 1).packed(2, {1, 2, 3, 4}));
    const auto sample = [](Timestamp time, const Proto& fields) {
        return framed(Proto().number(8, time).number(10, 1).message(66, fields));
    };
    const Proto place =
        Proto().number(1, 0x20).message(2, Proto().text(1, "inner")).message(2, Proto().text(1, "outer"));
    return framed(Proto()
                      .number(10, 1)
                      .number(13, 1)
                      .message(12, interned)
                      .message(59, Proto().message(12, Proto().message(1, Proto().number(4, 1))))) +
           sample(1000, Proto().number(1, 3).number(2, 10).number(3, 11).number(4, 1)) +
           sample(2000, Proto().number(1, 2).number(2, 10).number(3, 11).number(18, 1)) +
           sample(3000, Proto().number(1, 2).number(17, 5)) +
           framed(Proto().message(61, Proto().text(1, "/lib/libapp.so").message(3, place)));
}

} // namespace wakeline::testing
