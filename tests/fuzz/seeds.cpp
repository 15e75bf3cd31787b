#include "tests/fuzz/seeds.h"

#include "tests/fuzz/targets.h"
#include "tests/parsers/archive_writer.h"
#include "tests/parsers/bundle_writer.h"
#include "tests/parsers/perf_writer.h"
#include "tests/parsers/perfetto_samples.h"
#include "tests/parsers/pt_writer.h"
#include "tests/support/trace_writer.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace wakeline::fuzzing {
namespace {

using namespace testing;
using Seeds = std::vector<std::string>;

/// Has the calls of the other writers.
struct ScheduleText {
    std::string text = "# tracer: nop\n";

    void start(At at) {
        text += fmt::format("  t{0}-{0} [{1:03}] d..2. {2}.{3:09}: ", at.tid, at.cpu, at.time / 1'000'000'000,
                            at.time % 1'000'000'000);
    }
    void waking(At at, Tid woken) {
        start(at);
        text += fmt::format("sched_waking: comm=t{0} pid={0} prio=120 target_cpu=000\n", woken);
    }
    void switchTo(At at, Tid next, unsigned state) {
        start(at);
        text += fmt::format("sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state={1} ==> "
                            "next_comm=t{2} next_pid={2} next_prio=120\n",
                            at.tid, state == Sleeping ? "S" : "R+", next);
    }
    [[nodiscard]] std::string bytes() const { return text; }
};

/// On each of two CPUs, two threads take turns.
template <typename Writer>
Writer withSchedule(Writer writer, int events = 16) {
    for (int turn = 0; turn < events / 2; ++turn) {
        const auto cpu = static_cast<std::uint32_t>(turn % 2);
        const Tid running = 10 + turn % 4;
        const Tid next = 10 + (turn + 2) % 4;
        const Timestamp time = 1000 + Timestamp{100} * turn;
        writer.waking({time, cpu, running}, next);
        writer.switchTo({time + 30, cpu, running}, next, turn % 3 == 0 ? Preempted : Sleeping);
    }
    return writer;
}

Seeds traceDatSeeds() {
    Seeds seeds{fileBytes(WAKELINE_SOURCE_DIR "/resources/demo.dat")};
    for (const Flavour& flavour : {Flavour{6, "none", false, 8, 512}, Flavour{7, "none", true, 4, 512},
                                   Flavour{7, "none", false, 8, 512}, Flavour{7, "zlib", false, 8, 512},
                                   Flavour{7, "zstd", false, 8, 512}}) {
        TraceWriter writer = withSchedule(TraceWriter(flavour));
        for (const char* marker : {"B|10|frame", "C|10|queue|3", "S|10|load|1", "F|10|load|1", "E"})
            writer.marker({2000, 0, 10}, marker);
        writer.newTask({2100, 0, 10}, 20, true);
        writer.fork({2101, 0, 10}, 20);
        writer.lose(1, 3);
        writer.rename({2200, 1, 11}, "new");
        writer.exit({Timestamp{1} << 40, 1, 11});
        if (flavour.compression == "none") {
            writer.addOption(2, "CPU: 0\noverrun: 2\ndropped events: 1\n");
            writer.addOption(24, "other:text delta:\t16\n");
            writer.useBuffer("other");
            writer.waking({1500, 0, 10}, 12);
        }
        seeds.push_back(writer.bytes());
    }
    return seeds;
}

Seeds perfSeeds() {
    Seeds seeds;
    for (const PerfFlavour flavour :
         {PerfFlavour{}, PerfFlavour{.isPipe = true}, PerfFlavour{.isBigEndian = true, .isRich = true},
          PerfFlavour{.compressedType = 81}, PerfFlavour{.isPipe = true, .compressedType = 83},
          PerfFlavour{.hasCpu = false, .hasIdIndex = true}, PerfFlavour{.simpleperfType = 32777},
          PerfFlavour{.isOverwriting = true, .simpleperfType = 66, .isSplit = true}}) {
        PerfWriter writer = withSchedule(PerfWriter(flavour), flavour.isRich ? 0 : 8);
        if (flavour.isOverwriting)
            writer.setOwnTids({{10, 1}, {11, 2}});
        writer.comm({2000, 0, 10}, "main");
        writer.endRound();
        writer.fork({2010, 0, 10}, 20);
        writer.switchRecord({2020, 0, 10}, PerfWriter::Half::Preempt);
        writer.switchRecord({2030, 0, 20}, PerfWriter::Half::In);
        writer.map({0, 0, 0}, ~std::uint64_t{0xffff}, 0x1000, ~std::uint64_t{0xffff},
                   "[kernel.kallsyms]_text");
        writer.map({2035, 0, 20}, 0x1000, 0x2000, 0, "/app", ElfWriter().buildId);
        if (flavour.isRich || flavour.simpleperfType != 0)
            writer.saveSymbols("/app", PtWriter::program(), flavour.isRich);
        writer.clockSample({2040, 0, 20}, 0x1234);
        writer.lost({2050, 1, 11}, 2);
        writer.exit({2060, 0, 20});
        seeds.push_back(writer.bytes());
    }
    return seeds;
}

Seeds perfettoSeeds() {
    const std::string compact = withSchedule(PerfettoWriter(PerfettoWriter::Sched::Compact, 5)).bytes();
    return {compact,
            withSchedule(PerfettoWriter(PerfettoWriter::Sched::Plain, 5)).bytes(),
            compressedPacket(compact, false) + compressedPacket(trackEvents(), true),
            compact + relayed(compact + framed(Proto().message(107, clockExchange(1000))), 7),
            mixedTrace(),
            assortedEvents(),
            profiledTrace(),
            trackEvents()};
}

Seeds bundleSeeds() {
    BundleWriter writer;
    for (std::uint32_t cpu = 0; cpu < 2; ++cpu) {
        writer.run(cpu, 50, 100 + cpu * 500, 200 + cpu * 500);
        writer.lost(cpu, 2);
        writer.run(cpu, 51, 300 + cpu * 500, 400 + cpu * 500);
        writer.trace(cpu) = BundleWriter::psbBlock(BundleWriter::tscAt(150)) + BundleWriter::psbBlock({});
    }
    const auto seedOf = [&](const nlohmann::json& description) {
        std::string seed = description.dump();
        for (const auto& [name, bytes] : writer.files())
            seed.append(pieceMark).append(name).append(pieceMark).append(bytes);
        return seed;
    };
    Seeds seeds{seedOf(writer.description())};
    writer.trace(0) = PtWriter()
                          .psb(BundleWriter::tscAt(150))
                          .enable(PtWriter::mainAddress)
                          .round(false)
                          .psb(BundleWriter::tscAt(160), PtWriter::barAddress)
                          .restOfRound(true)
                          .bytes;
    nlohmann::json description = writer.description();
    description["processes"][0]["modules"][0] = {{"systemPath", "app"}, {"loadAddress", ElfWriter::base}};
    seeds.push_back(seedOf(description)
                        .append(pieceMark)
                        .append("app")
                        .append(pieceMark)
                        .append(PtWriter::program().bytes()));
    return seeds;
}

Seeds textSeeds() {
    const std::string line = "  ui-5 (    5) [000] .... 1.000002: tracing_mark_write: B|5|frame";
    const std::string report =
        "cpus=2\n  ui-5 [000] 1.000001: sched_switch: ui:5 [120] S ==> io:6 [120]\n"
        "  io-6 [000] 1.000002: sched_wakeup: ui:5 [120] success=1 CPU:001\n"
        "  io-6 [000] 1.000003: kernel_stack: <stack trace>\n=> schedule (ffffffff81000010)\n";
    const std::string perfScript =
        "  ui 5 [000] 1.000001: sched:sched_waking: comm=io pid=6 prio=120 target_cpu=000\n"
        "  ui 5/5 [000] 1.000002: PERF_RECORD_SWITCH_CPU_WIDE OUT preempt next pid/tid: 6/6\n"
        "  io 6 [000] 1.000003: 10 cycles:u: \n\tffffffff81000010 copy+0x1 ([kernel.kallsyms])\n\t21 "
        "[unknown] (/app)\n\n";
    const std::string inContainer =
        "  ui 1 [000] 1.000001: PERF_RECORD_SWITCH IN\n"
        "  ui 1 [000] 1.000002: sched:sched_switch/call-graph=no/: ui:5 [120] D ==> io:6 [120]\n"
        "  ui 1 [000] 1.000003: PERF_RECORD_SWITCH OUT\n  ui 1 [000] 18446744069.414584: 5 offcpu-time: \n";
    const std::string tracers =
        "  ui-5 0d.h4. 2us+: 5:120:R   + [000] 6:  9:R io\n  ui-5 0d..3. 9us : 5:120:R ==> [000] 6:  9:R io\n"
        "  io-6 0..... 10us : #1 context irq timer_latency 21 ns\n"
        "  io-6 0..... 11us : irq_noise: timer:236 start 0.000010000 duration 52 ns\n"
        "  io-6 0..... 12us : tracing_mark_write: S|6|H:load 9|M62|a\n";
    const std::string graph =
        "# tracer: function_graph\n#\n 1.000001 |   0)  ui-5  |               |  read() {\n"
        " 1.000002 |   0)  ui-5  |   0.500 us    |    lock();\n 1.000004 |   0)  ui-5  |   3.000 us    | "
        " }\n";
    return {std::string(sampleText()),
            withSchedule(ScheduleText()).bytes(),
            fmt::format("<!DOCTYPE html>\n<html>\n<script class=\"trace-data\" type=\"application/text\">\n"
                        "# tracer: nop\n{}\n  </script></html>\n",
                        line),
            fmt::format(R"({{"traceEvents":[],"systemTraceEvents":"# tracer: nop\n{}\n"}})", line),
            report,
            perfScript,
            graph,
            inContainer,
            "a.dat: cpus=1\nb.dat: cpus=2\na.dat: " + line + "\nb.dat: CPU:0 [2 EVENTS DROPPED]\n" + line +
                "\nb.dat: " + line + "\n",
            tracers,
            "Dec 29 11:07:30 box kernel: [  1.000001] " + line + "\n> 12:\x1b[31m" + line + "\n"};
}

Seeds archiveSeeds() {
    const std::string text = withSchedule(ScheduleText(), 4).bytes();
    const std::string tar = archiveOf("pax", {{"a/", ""}, {"a/one", text}, {"note", "hello"}});
    Seeds seeds{tar, archiveOf("zip", {{"one", text}, {"two.gz", compressedWith("gzip", tar)}})};
    for (const char* filter : {"gzip", "xz", "bzip2", "lz4", "zstd"})
        seeds.push_back(compressedWith(filter, text));
    return seeds;
}

Seeds printFormatSeeds() {
    std::string payload("\1\0\0\0\5\0\0\0\3\0\0\0\x10\0\0\x81\0\0\0\0name\0\0\0\0\x20\0\4\0abc\0", 36);
    const auto seed = [&](const std::string& name,
                          const std::vector<std::pair<std::string, std::size_t>>& fields,
                          const std::string& format) {
        return fmt::format(
            "{1}{0}{2}{0}81000000 T start\n81000100 t end\t[module]\n{0}0x81000010 : \"%s %d %pS\"\n",
            pieceMark, formatFile(name, 1, fields, format), payload);
    };
    Seeds seeds{
        seed("bprint", {{"unsigned int ip", 4}, {"const char * fmt", 8}, {"u32 buf[]", 0}},
             R"("%s", REC->fmt)"),
        seed("kernel_stack", {{"int size", 4}, {"unsigned long caller[8]", 64}}, R"("%ps", REC->caller[0])")};
    for (const char* format :
         {R"("%-5d %#llx %.*s %s", REC->n, REC->ip, REC->n, REC->comm, __get_str(text))",
          R"("%s", REC->n & 1 ? __print_flags(REC->n, "|", { 1, "A" }, { 1 << 1, "B" }) : "none")",
          R"("%s %pS", __print_symbolic(REC->n, { 3, "three" }, { -1, ((void *)0) }), (void *)REC->ip)",
          R"("%lu", (unsigned long)(~REC->n * 7 / (REC->n - 1) % sizeof(int)) >> REC->comm[1] || !REC->ip)",
          R"("%s %s", __print_hex(REC->comm, 4), __print_array(__get_dynamic_array(text), 2, 2))",
          R"("%pI4 %pI6c %pM %*pbl %s", REC->comm, REC->comm, REC->comm, 9, REC->comm, __get_bitmask(text))"})
        seeds.push_back(
            seed("one",
                 {{"int n", 4}, {"unsigned long ip", 8}, {"char comm[8]", 8}, {"__data_loc char[] text", 4}},
                 format));
    return seeds;
}

} // namespace

std::vector<std::string> seedsOf(std::string_view target) {
    if (target == "filter") {
        return {"event == sched_switch && (next_pid != 0 || prev_state == \"R+\")",
                "dur > 1.5us and not comm ~ \"^u.*\"",
                "ts >= +2us && cpu < 0x2",
                "event == request && id <= 4",
                "name == frame or !(depth > -3)",
                "\"frame\"",
                "sched audio"};
    }
    const std::map<std::string_view, Seeds (*)()> makers{
        {"tracedat", traceDatSeeds},       {"text", textSeeds}, {"archive", archiveSeeds},
        {"perfetto", perfettoSeeds},       {"perf", perfSeeds}, {"lldb", bundleSeeds},
        {"print_format", printFormatSeeds}};
    return makers.at(target)();
}

std::vector<std::string> scheduleInEachFormat(int events) {
    return {withSchedule(TraceWriter(), events).bytes(), withSchedule(ScheduleText(), events).bytes(),
            withSchedule(PerfettoWriter(PerfettoWriter::Sched::Compact), events).bytes(),
            withSchedule(PerfWriter(), events).bytes()};
}

std::string fileBytes(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path).rdbuf();
    return bytes.str();
}

} // namespace wakeline::fuzzing
