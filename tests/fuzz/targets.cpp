#include "tests/fuzz/targets.h"

#include "model/filter/filter.h"
#include "model/load/loader.h"
#include "parsers/ftrace/event_type.h"
#include "parsers/io/memory_file.h"
#include "parsers/lldb/lldb.h"
#include "parsers/open_trace.h"
#include "parsers/perf/perf.h"
#include "parsers/perfetto/perfetto.h"
#include "parsers/text/text.h"
#include "parsers/tracedat/tracedat.h"
#include "tests/fuzz/exercise.h"

#include <filesystem>
#include <fstream>

namespace wakeline::fuzzing {
namespace {

/// Inputs name other files beside them, so they get a folder of their own.
struct ScratchFolder {
    std::string path = std::filesystem::temp_directory_path() / "wakeline-fuzz-XXXXXX";

    ScratchFolder() { require(mkdtemp(path.data()) != nullptr, "a scratch folder can be made"); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

std::filesystem::path inputFolder() {
    static const ScratchFolder folder;
    return folder.path;
}

std::string_view takePiece(std::string_view& input) {
    const std::string_view piece = input.substr(0, input.find(pieceMark));
    input.remove_prefix(std::min(input.size(), piece.size() + pieceMark.size()));
    return piece;
}

bool runTrace(std::string_view input, unsigned threads) {
    Job job(threads);
    std::shared_ptr<const Trace> trace;
    try {
        trace = loadBytes(input, job);
    } catch (const FileChanged&) {
        throw; // nothing has changed, so two passes over the file disagree
    } catch (const Error&) {
        return false;
    }
    exercise(*trace, job);
    if (const EventId count = trace->events.size(); count != 0 && input.size() % 4 == 0) {
        const EventId first = count / 3;
        const TimeRange range{trace->events.time(first),
                              trace->events.time(std::min(count / 2, first + 100))};
        const auto part = loadBytes(input, job, PartRequest::of(range));
        comparePart(*trace, *part, range, job);
        exercise(*part, job);
    }
    return true;
}

template <bool (*Recognises)(std::string_view)>
bool runFormat(std::string_view input, unsigned threads) {
    return Recognises(input) && runTrace(input, threads);
}

/// Takes any input, so that a changed signature leads to another unpacker. With a choice, it opens each
/// member.
bool runArchive(std::string_view input, unsigned threads) {
    std::vector<std::string> members{""};
    bool isAccepted = false;
    for (std::size_t index = 0; index < members.size() && index < 8; ++index) {
        Job job(threads);
        try {
            auto file = std::make_unique<MemoryFile>(std::string(input), inputFolder() / "input");
            for (const Shared<Trace>& trace : readTraces(std::move(file), {}, job, members[index]))
                exercise(*trace, job);
            isAccepted = true;
        } catch (const SeveralTraces& choice) {
            members.insert(members.end(), choice.members().begin(), choice.members().end());
        } catch (const FileChanged&) {
            throw;
        } catch (const Error&) {
            continue;
        }
    }
    return isAccepted;
}

/// With no slash and no escape, a path cannot lead out of the folder.
std::string flattened(std::string_view text) {
    std::string flat(text);
    std::ranges::replace_if(
        flat, [](char one) { return one == '/' || one == '\\'; }, '_');
    return flat;
}

bool runBundle(std::string_view input, unsigned threads) {
    const std::string description = flattened(takePiece(input));
    if (!lldb::recognises(description))
        return false;
    std::vector<std::filesystem::path> files;
    while (!input.empty() && files.size() < 8) {
        files.push_back(inputFolder() / flattened(takePiece(input)));
        std::ofstream(files.back()) << takePiece(input);
    }
    const bool isAccepted = runTrace(description, threads);
    for (const std::filesystem::path& file : files) {
        if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored))
            std::filesystem::remove(file, ignored);
    }
    return isAccepted;
}

bool runPrintFormat(std::string_view input, unsigned /*threads*/) {
    const ftrace::Abi abi{{input.size() % 2 == 1}, static_cast<std::uint8_t>(input.size() % 3 == 0 ? 4 : 8)};
    const std::string description(takePiece(input));
    const std::string_view piece = takePiece(input);
    const std::vector<char> bytes(piece.begin(), piece.end()); // so that reading past its end is noticed
    const std::string_view payload(bytes.data(), bytes.size());
    const std::string symbols(takePiece(input));
    const ftrace::Kernel kernel(abi, symbols, std::string(input), "6.1.0");
    bool isAccepted = false;
    for (const char* name :
         {"ordinary", "print", "bprint", "bputs", "raw_data", "kernel_stack", "user_stack"}) {
        if (name != std::string_view("ordinary") && !description.starts_with(std::string("name: ") + name))
            continue;
        const ftrace::EventType type("ftrace", name, description, kernel);
        std::string text;
        type.appendText(payload, text);
        if (type.carriesMessage())
            type.appendMessage(payload, text);
        static_cast<void>(type.fields(payload, true));
        for (std::size_t index = type.fields(payload, false).size(); index > 0; --index)
            static_cast<void>(type.field(index - 1, payload, text));
        isAccepted = isAccepted || type.printFormat() != nullptr;
    }
    return isAccepted;
}

bool runFilter(std::string_view input, unsigned threads) {
    Job job(threads);
    static const std::shared_ptr<const Trace> trace = loadBytes(sampleText(), job);
    static const EventCatalog catalog(*trace, job);
    bareWordsOf(input);
    for (const std::size_t cursor : {input.size() / 2, input.size()}) {
        const FilterCompletions completions = completeFilter(input, cursor, catalog);
        require(completions.offset + completions.length <= input.size(), "a completion lies in the text");
    }
    try {
        RowChoice request;
        request.filter = input;
        for (const Table table : tablesForFilter(input, catalog)) {
            request.table = table;
            CsvSink sink([](std::string_view) {});
            writeRows(ChosenRows(*trace, request, job, &catalog), sink, job);
        }
        return true;
    } catch (const FilterError& error) {
        require(error.offset + error.length <= input.size(), "a mistake lies in the text");
        return false;
    }
}

} // namespace

std::shared_ptr<const Trace> loadBytes(std::string_view bytes, Job& job, const PartRequest& request) {
    // The last machine, since one that is not the first of its file takes the longer way.
    return readTraces(std::make_unique<MemoryFile>(std::string(bytes), inputFolder() / "input"), {request},
                      job)
        .back();
}

std::span<const Target> targets() {
    static constexpr std::array all{Target{"tracedat", runFormat<tracedat::recognises>},
                                    Target{"text", runFormat<text::recognises>},
                                    Target{"archive", runArchive},
                                    Target{"perfetto", runFormat<perfetto::recognises>},
                                    Target{"perf", runFormat<perf::recognises>},
                                    Target{"lldb", runBundle},
                                    Target{"print_format", runPrintFormat},
                                    Target{"filter", runFilter}};
    return all;
}

std::string_view sampleText() {
    return R"(# tracer: nop
#
# entries-in-buffer/entries-written: 23/30   #P:2
  <idle>-0 [000] d..2. 1.000001: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=ui next_pid=5 next_prio=120
  ui-5 [000] ..... 1.000002: tracing_mark_write: B|5|frame
  ui-5 [000] ..... 1.000003: tracing_mark_write: C|5|queue|3
  ui-5 [000] ..... 1.000004: tracing_mark_write: S|5|load|7
  ui-5 [000] ..... 1.000005: tracing_mark_write: request: id=4 path=/a
  ui-5 [000] ..... 1.000006: task_newtask: pid=6 comm=ui clone_flags=3d0f00 oom_score_adj=0
  ui-5 [000] d..3. 1.000007: sched_waking: comm=ui pid=6 prio=120 target_cpu=000
  ui-5 [000] d..3. 1.000008: sched_migrate_task: comm=ui pid=6 prio=120 orig_cpu=0 dest_cpu=1
  <idle>-0 [001] d.h1. 1.000009: irq_handler_entry: irq=9 name=eth0
  <idle>-0 [001] dNh2. 1.000010: sched_wakeup: comm=ui pid=6 prio=120 target_cpu=001
  <idle>-0 [001] d.h1. 1.000011: irq_handler_exit: irq=9 ret=handled
  <idle>-0 [001] ..s1. 1.000012: softirq_entry: vec=1 [action=TIMER]
  <idle>-0 [001] ..s1. 1.000013: softirq_exit: vec=1 [action=TIMER]
  <idle>-0 [001] d..1. 1.000014: cpu_idle: state=4294967295 cpu_id=1
  <idle>-0 [001] d..2. 1.000015: sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=ui next_pid=6 next_prio=9
  ui-6 [001] ..... 1.000016: task_rename: pid=6 oldcomm=ui newcomm=audio oom_score_adj=0
  audio-6 [001] ..... 1.000017: cpu_frequency: state=800000 cpu_id=1
  audio-6 [001] ..... 1.000018: tracing_mark_write: F|5|load|7
  ui-5 [000] d..2. 1.000019: sched_switch: prev_comm=ui prev_pid=5 prev_prio=120 prev_state=R+ ==> next_comm=swapper/0 next_pid=0 next_prio=120
  audio-6 [001] ..... 1.000020: sched_process_exit: comm=audio pid=6 prio=9
  audio-6 [001] d..2. 1.000021: sched_switch: prev_comm=audio prev_pid=6 prev_prio=9 prev_state=X ==> next_comm=ui next_pid=5 next_prio=120
  ui-5 [001] ..... 1.000022: tracing_mark_write: E|5
CPU:0 [LOST 7 EVENTS]
  <idle>-0 [000] ..... 1.000023: sched_blocked_reason: pid=5 iowait=1 caller=io_schedule+0x10/0x20
)";
}

} // namespace wakeline::fuzzing
