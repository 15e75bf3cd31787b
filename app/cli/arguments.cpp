#include "app/cli/arguments.h"

#include "app/cli/terminal.h"
#include "model/base/similar_names.h"
#include "model/base/text.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

namespace wakeline {
namespace {

struct CommandSpec {
    std::string_view name;
    std::string_view synopsis;
    std::string_view purpose;
    /// What follows the first file, if anything must.
    std::string_view operand = {};
};
/// In the order of Command.
constexpr std::array<CommandSpec, 13> commands{{
    {"", "wakeline [FILE]", "Open the window."},
    {"info", "wakeline info FILE [--json]", "Summarise a trace and its problems."},
    {"export", "wakeline export FILE... [--table TABLE] [-o OUT]", "Write one table as CSV or Parquet."},
    {"snapshot", "wakeline snapshot FILE -o OUT.png [--size WxH]", "Save a picture of the main window."},
    {"diagnose", "wakeline diagnose FILE... [--fail-on-finding]",
     "Say which delays matter, and name their causes."},
    {"latency", "wakeline latency FILE... [--fail-over DURATION]",
     "Rank the waits, with figures for each thread."},
    {"explain", "wakeline explain FILE --tid N --at TIME", "Say what held that thread up then."},
    {"compare", "wakeline compare BEFORE AFTER", "Compare waits, spans, CPU time and findings.",
     "a second trace file"},
    {"profile", "wakeline profile FILE [--kind KIND] [-o OUT.svg]", "Write folded stacks, or a flame graph."},
    {"sql", "wakeline sql FILE QUERY [-o OUT]", "Run an SQLite query, and write CSV or Parquet.", "a query"},
    {"cut", "wakeline cut FILE --from TIME --to TIME -o OUT", "Save a window of time as a small trace."},
    {"report", "wakeline report FILE -o OUT.html", "Write findings, figures and health as one page."},
    {"record", "wakeline record [--ssh HOST] [-- COMMAND...]", "Record with trace-cmd, and open the result."},
}};

constexpr unsigned bit(Command command) {
    return 1U << static_cast<unsigned>(command);
}
constexpr unsigned everyCommand = ~0U;
constexpr unsigned readingCommands = ~bit(Command::Record);
constexpr unsigned rankingCommands = bit(Command::Latency) | bit(Command::Compare);
constexpr unsigned fleetCommands = bit(Command::Export) | bit(Command::Diagnose) | bit(Command::Latency);
constexpr unsigned csvCommands = fleetCommands | bit(Command::Sql);
constexpr unsigned sharingCommands = bit(Command::Cut) | bit(Command::Report);

/// Thrown with what a value should have been.
struct Expected {
    std::string what;
};

TimeArgument timeOf(std::string_view text) {
    if (const auto time = TimeArgument::parse(text))
        return *time;
    throw Expected{"a time such as 164.689822, 164689822643ns or +200ms"};
}

template <typename T>
T numberOf(std::string_view text, T lowest, T highest, std::string_view what) {
    const auto number = parseNumber<T>(text);
    if (!number || *number < lowest || *number > highest)
        throw Expected{std::string(what)};
    return *number;
}

template <typename T>
void addNumbers(std::string_view list, std::set<T>& numbers) {
    do
        numbers.insert(numberOf<T>(takeUntil(list, ','), 0, std::numeric_limits<T>::max(),
                                   "numbers separated by commas"));
    while (!list.empty());
}

void setTable(Arguments& arguments, std::string_view name) {
    const std::optional<Table> table = tableCalled(name);
    if (!table)
        throw Expected{"one of " + listOfTables()};
    arguments.table = *table;
}

void setSize(Arguments& arguments, std::string_view size) {
    constexpr std::string_view what = "a size from 320x240 to 16384x16384";
    arguments.width = numberOf(takeUntil(size, 'x'), 320, 16384, what);
    arguments.height = numberOf(size, 240, 16384, what);
}

void setKind(Arguments& arguments, std::string_view name) {
    if (name == "running" || name == "blocked") {
        arguments.profileKind = name == "running" ? ProfileKind::Running : ProfileKind::Blocked;
        return;
    }
    const auto* kind = std::ranges::find(waitKindNames, name);
    if (kind == waitKindNames.end())
        throw Expected{arguments.command == Command::Profile ? "running or blocked"
                                                             : "wakeup, preempt or all"};
    arguments.kind = static_cast<WaitKind>(kind - waitKindNames.begin());
}

/// A bare number would be seconds, which nobody means for a wait.
void setLimit(Arguments& arguments, std::string_view text) {
    arguments.failOver = TimeArgument::parse(text);
    if (!arguments.failOver || !text.ends_with('s') || !(isDigit(text.front()) || text.front() == '.'))
        throw Expected{"a duration with a unit, such as 5ms or 250us"};
}

void setOffset(Arguments& arguments, std::string_view text) {
    const std::optional<Duration> offset = parseDuration(text);
    if (!offset)
        throw Expected{"a duration such as -8.612s or 250us"};
    if (arguments.with.empty() || arguments.with.back().offset)
        throw UsageError("Each --offset must follow the --with whose times it moves.");
    arguments.with.back().offset = offset;
}

void setLength(Arguments& arguments, std::string_view text) {
    arguments.recording.length = parseDuration(text);
    if (arguments.recording.length.value_or(0) <= 0)
        throw Expected{"a duration such as 10s or 500ms"};
}

void setPreset(Arguments& arguments, std::string_view name) {
    const auto* preset = std::ranges::find(presetNames, name);
    if (preset == presetNames.end())
        throw Expected{"latency, stacks or flight"};
    arguments.recording.preset = static_cast<Preset>(preset - presetNames.begin());
}

struct Option {
    std::string_view name;
    std::string_view shortName;
    /// Empty for a flag.
    std::string_view valueName;
    unsigned commands;
    std::string_view help;
    void (*apply)(Arguments& arguments, std::string_view value);
};
using Value = std::string_view;
constexpr std::array<Option, 37> options{{
    {"--from", "", "TIME", readingCommands, "start of the window, inclusive",
     [](Arguments& a, Value v) { a.range.from = timeOf(v); }},
    {"--to", "", "TIME", readingCommands, "end of the window, inclusive",
     [](Arguments& a, Value v) { a.range.to = timeOf(v); }},
    {"--part", "", "", readingCommands, "load only that window, of a trace too large for memory",
     [](Arguments& a, Value) { a.isPart = true; }},
    {"--no-cache", "", "", readingCommands, "neither read nor write the index cache",
     [](Arguments& a, Value) { a.usesCache = false; }},
    {"--member", "", "NAME", readingCommands, "the trace to open, of an archive that holds several",
     [](Arguments& a, Value v) { (a.with.empty() ? a.members[0] : a.with.back().member) = v; }},
    {"--with", "", "FILE", readingCommands & ~bit(Command::Compare),
     "another trace for the same timeline; may be repeated",
     [](Arguments& a, Value v) { a.with.push_back({std::string(v)}); }},
    {"--offset", "", "DURATION", readingCommands & ~bit(Command::Compare),
     "add this to the times of the --with before it", setOffset},
    {"--machine", "", "NAME", readingCommands & ~bit(Command::Window) & ~bit(Command::Snapshot),
     "only this machine of the timeline", [](Arguments& a, Value v) { a.machine = v; }},
    {"--symbols", "", "FOLDER", readingCommands, "where the recorded programs and a copy of kallsyms are",
     [](Arguments& a, Value v) { a.symbols = v; }},
    {"--after-member", "", "NAME", bit(Command::Compare), "the same for AFTER",
     [](Arguments& a, Value v) { a.members[1] = v; }},
    {"--filter", "", "EXPR", readingCommands & ~bit(Command::Explain) & ~sharingCommands,
     "only the rows that match, such as 'cpu == 1 && comm == audio'",
     [](Arguments& a, Value v) { a.filter = v; }},
    {"--json", "", "", bit(Command::Info) | bit(Command::Diagnose) | bit(Command::Explain) | rankingCommands,
     "print JSON", [](Arguments& a, Value) { a.json = true; }},
    {"--table", "", "TABLE", bit(Command::Export), "which of the tables below to write (events)", setTable},
    {"--all", "", "", bit(Command::Export),
     "write every table and kind of event as Parquet, into the folder OUT",
     [](Arguments& a, Value) { a.all = true; }},
    {"--event", "", "NAME", bit(Command::Export) | bit(Command::Profile) | bit(Command::Record),
     "only this event, with a column for each field; of record, one more event",
     [](Arguments& a, Value v) { a.recording.moreEvents.push_back(a.event = v); }},
    {"--cpu", "", "LIST", bit(Command::Export) | bit(Command::Latency) | bit(Command::Profile),
     "only these CPUs; export takes their tracks and those of any --tid",
     [](Arguments& a, Value v) { addNumbers(v, a.cpus); }},
    {"--tid", "", "LIST",
     bit(Command::Export) | bit(Command::Diagnose) | bit(Command::Latency) | bit(Command::Explain) |
         bit(Command::Profile),
     "only these threads", [](Arguments& a, Value v) { addNumbers(v, a.tids); }},
    {"--kind", "", "KIND", rankingCommands | bit(Command::Profile),
     "wakeup (the default), preempt or all; of a profile, running or blocked", setKind},
    {"--invert", "", "", bit(Command::Profile), "start from the innermost functions",
     [](Arguments& a, Value) { a.invert = true; }},
    {"--real-time", "", "", rankingCommands, "only waits at a real-time or deadline priority",
     [](Arguments& a, Value) { a.realTime = true; }},
    {"--top", "", "N", rankingCommands | bit(Command::Diagnose),
     "how many rows to list (10; compare lists all waits)",
     [](Arguments& a, Value v) { a.top = numberOf(v, 0U, ~0U, "a number"); }},
    {"--fail-over", "", "DURATION", bit(Command::Latency),
     "exit with 3 if a wait is longer, with 1 if one may be", setLimit},
    {"--fail-on-finding", "", "", bit(Command::Diagnose), "exit with 3 on a finding, with 1 if one may hide",
     [](Arguments& a, Value) { a.failOnFinding = true; }},
    {"--at", "", "TIME", bit(Command::Explain), "the moment to explain",
     [](Arguments& a, Value v) { a.at = timeOf(v); }},
    {"--verbatim", "", "", csvCommands, "put no ' before text that looks like a formula",
     [](Arguments& a, Value) { a.verbatim = true; }},
    {"--output", "-o", "FILE",
     csvCommands | sharingCommands | bit(Command::Snapshot) | bit(Command::Profile) | bit(Command::Record),
     "where to write; - is standard output, and a table may end in .parquet",
     [](Arguments& a, Value v) { a.output = v; }},
    {"--size", "", "WxH", bit(Command::Snapshot), "size of the picture (1600x1000); OUT may also end in .svg",
     setSize},
    {"--workspace", "", "FILE", bit(Command::Window) | bit(Command::Snapshot) | bit(Command::Report),
     "apply a saved workspace to the window; a report takes its bookmarks",
     [](Arguments& a, Value v) { a.workspace = v; }},
    {"--ssh", "", "HOST", bit(Command::Record), "record on that machine, through your own ssh",
     [](Arguments& a, Value v) { a.recording.host = v; }},
    {"--for", "", "DURATION", bit(Command::Record),
     "how long to record (5s), or how much a flight keeps (10s)", setLength},
    {"--preset", "", "PRESET", bit(Command::Record),
     "latency (the default), stacks, or flight, which runs until Ctrl+C", setPreset},
    {"--dry-run", "", "", bit(Command::Record), "only print the command line",
     [](Arguments& a, Value) { a.isDryRun = true; }},
    {"--android", "", "", bit(Command::Record), "only print the commands that record a phone with Perfetto",
     [](Arguments& a, Value) { a.isForAndroid = true; }},
    {"--no-open", "", "", bit(Command::Record), "print the findings, as with no display",
     [](Arguments& a, Value) { a.opensResult = false; }},
    {"--threads", "", "N", readingCommands, "threads that load, search and export (one for each core)",
     [](Arguments& a, Value v) { a.threads = numberOf(v, 1U, 1024U, "a number from 1 to 1024"); }},
    {"--help", "-h", "", everyCommand, "print this help", [](Arguments& a, Value) { a.help = true; }},
    {"--version", "", "", everyCommand, "print the version", [](Arguments& a, Value) { a.version = true; }},
}};

template <typename Specs>
std::string didYouMeanOneOf(const Specs& specs, std::string_view word) {
    std::vector<std::string> names;
    for (const auto& spec : specs) {
        if (!spec.name.empty())
            names.emplace_back(spec.name);
    }
    return didYouMean(word, names);
}

/// Not a query that starts with a comment, which has white space where no option does.
bool isOption(std::string_view word) {
    return word.size() > 1 && word.starts_with('-') && std::ranges::none_of(takeUntil(word, '='), isSpace);
}

bool namesNoFile(std::string_view word) {
    std::error_code ignored;
    return !std::filesystem::exists(word, ignored);
}

/// Applies the option at the front of `words`, removes it and its value, and returns it.
const Option& takeOption(std::span<const std::string_view>& words, Arguments& arguments) {
    std::string_view value = words.front();
    const bool hasValue = contains(value, "=");
    const std::string_view name = takeUntil(value, '=');
    words = words.subspan(1);
    const auto* option = std::ranges::find_if(
        options, [&](const Option& one) { return one.name == name || one.shortName == name; });
    if (option == options.end())
        throw UsageError(fmt::format("There is no option {}.{}", name, didYouMeanOneOf(options, name)));
    if (option->valueName.empty() && hasValue)
        throw UsageError(fmt::format("{} takes no value.", name));
    if (!option->valueName.empty() && !hasValue && !words.empty()) {
        value = words.front();
        words = words.subspan(1);
    }
    if (!option->valueName.empty() && value.empty())
        throw UsageError(fmt::format("{} needs a value: {}.", name, option->valueName));
    try {
        option->apply(arguments, value);
    } catch (const Expected& expected) {
        throw UsageError(fmt::format("{} needs {}, not \"{}\".", name, expected.what, value));
    }
    return *option;
}

void validateOutput(const Arguments& arguments, std::span<const Option* const> used) {
    const bool hasOutput = !arguments.output.empty();
    if (arguments.command == Command::Snapshot && !hasOutput)
        throw UsageError("snapshot needs -o OUT.png.");
    if (arguments.command == Command::Cut && (!hasOutput || arguments.range.isWhole()))
        throw UsageError("cut needs a window and a file: --from TIME --to TIME -o OUT.");
    if (arguments.json && hasOutput)
        throw UsageError("--json prints to standard output, and -o writes a table. Choose one.");
    if (arguments.command == Command::Record && arguments.output == "-")
        throw UsageError("record needs a file after -o, since it opens the result.");
    if (!arguments.all)
        return;
    if (!hasOutput || arguments.output == "-" || arguments.files.size() > 1)
        throw UsageError("--all needs one trace and -o FOLDER.");
    for (const std::string_view name : {"--table", "--event", "--filter"}) {
        if (std::ranges::count(used, name, &Option::name) != 0)
            throw UsageError(fmt::format("--all writes every table, so {} does not apply.", name));
    }
}

void validateFiles(const Arguments& arguments) {
    const std::vector<std::string>& files = arguments.files;
    const std::string_view name = commands[static_cast<std::size_t>(arguments.command)].name;
    const std::string_view operand = commands[static_cast<std::size_t>(arguments.command)].operand;
    if (arguments.command == Command::Record && !files.empty())
        throw UsageError(fmt::format(
            "record takes a command after --, and a file after -o, so \"{}\" is unclear.", files[0]));
    if (arguments.command == Command::Sql && files.size() > 2)
        throw UsageError("sql takes a trace file and one query, which must be in quotes.");
    if (!operand.empty() && files.size() != 2)
        throw UsageError(fmt::format("{} takes a trace file and {}.", name, operand));
    if (operand.empty() && files.size() > 1 && (bit(arguments.command) & fleetCommands) == 0)
        throw UsageError(
            name.empty()
                ? fmt::format("\"{}\" is not a command, and the window takes further traces after --with.{}",
                              files[0], didYouMeanOneOf(commands, files[0]))
                : fmt::format("{} takes one file.", name));
    if (!arguments.with.empty() && (files.empty() || (operand.empty() && files.size() > 1)))
        throw UsageError("--with needs one first trace, beside which it puts another.");
    const auto piped =
        std::count(files.begin(), files.end() - (arguments.command == Command::Sql ? 1 : 0), "-");
    if (piped + std::ranges::count(arguments.with, "-", &TraceFile::path) > 1)
        throw UsageError("Only one of the traces can come from standard input.");
    if (files.empty() && !name.empty() && arguments.command != Command::Record)
        throw UsageError(fmt::format("{} needs a trace file.", name));
}

void validate(const Arguments& arguments, std::span<const Option* const> used) {
    const std::vector<std::string>& files = arguments.files;
    const std::string_view name = commands[static_cast<std::size_t>(arguments.command)].name;
    validateFiles(arguments);
    for (const Option* option : used) {
        if ((option->commands & bit(arguments.command)) == 0)
            throw UsageError(
                fmt::format("{} does not apply to {}.", option->name, name.empty() ? "the window" : name));
    }
    validateOutput(arguments, used);
    if (arguments.command == Command::Explain && (arguments.tids.size() != 1 || !arguments.at))
        throw UsageError("explain needs one thread and a time: --tid N --at TIME.");
    const bool isProfile = arguments.command == Command::Profile;
    if (std::ranges::count(used, "--kind", &Option::name) != 0 &&
        arguments.profileKind.has_value() != isProfile)
        throw UsageError(fmt::format("--kind needs {} for {}.",
                                     isProfile ? "running or blocked" : "wakeup, preempt or all", name));
    if (arguments.profileKind == ProfileKind::Blocked && !arguments.event.empty())
        throw UsageError("--event chooses samples, which --kind blocked does not count.");
    if (arguments.isPart && arguments.range.isWhole())
        throw UsageError("--part needs --from or --to.");
    if (files.empty() && !arguments.members[0].empty())
        throw UsageError("--member needs an archive to open.");
    if (!arguments.event.empty() && arguments.table != Table::Events)
        throw UsageError("--event applies only to the events table.");
}

void warnOfRepeats(const Arguments& arguments, std::span<const Option* const> used) {
    std::set<std::string_view> repeatable{"--with", "--offset"};
    if (!arguments.with.empty())
        repeatable.insert("--member");
    if (arguments.command == Command::Record)
        repeatable.insert("--event");
    for (const Option& option : options) {
        const bool keepsOneValue =
            !option.valueName.empty() && option.valueName != "LIST" && !repeatable.contains(option.name);
        if (keepsOneValue && std::ranges::count(used, &option) > 1)
            printWarning(fmt::format("{} is given more than once, and only the last counts.", option.name));
    }
}

} // namespace

Arguments Arguments::parse(std::span<const std::string_view> words) {
    Arguments arguments;
    std::vector<std::string>& files = arguments.files;
    std::vector<const Option*> used;
    while (!words.empty()) {
        const std::string_view word = words.front();
        if (word == "--") {
            std::vector<std::string>& rest =
                arguments.command == Command::Record ? arguments.recording.command : files;
            rest.insert(rest.end(), words.begin() + 1, words.end());
            break;
        }
        if (isOption(word)) {
            used.push_back(&takeOption(words, arguments));
            continue;
        }
        const auto* command =
            std::ranges::find(commands.begin() + 1, commands.end(), word, &CommandSpec::name);
        const bool mayBeCommand = arguments.command == Command::Window && files.empty();
        if (mayBeCommand && command != commands.end())
            arguments.command = static_cast<Command>(command - commands.begin());
        else if (mayBeCommand && word == "help" && namesNoFile(word))
            arguments.help = true;
        else
            files.emplace_back(word);
        words = words.subspan(1);
    }
    if (!arguments.help && !arguments.version) {
        validate(arguments, used);
        warnOfRepeats(arguments, used);
    }
    return arguments;
}

std::string helpText(Command command) {
    const std::map<std::string_view, std::string_view> ofRecord{
        {"--event", "one more event, as trace-cmd's -e takes it; may be repeated"},
        {"--output", "the new trace (trace-DATE-TIME.dat)"}};
    const bool isGeneral = command == Command::Window;
    std::string text = isGeneral ? "Wakeline shows Linux scheduling traces.\n\nUsage:\n" : "Usage:\n";
    for (const CommandSpec& spec : commands) {
        if (isGeneral || &spec == &commands[static_cast<std::size_t>(command)])
            text += fmt::format("  {:<52}{}\n", spec.synopsis, spec.purpose);
    }
    text += "\nOptions:\n";
    for (const Option& option : options) {
        std::vector<std::string_view> owners;
        for (std::size_t index = 0;
             isGeneral && (option.commands & bit(Command::Window)) == 0 && index < commands.size(); ++index) {
            if ((option.commands & bit(static_cast<Command>(index))) != 0)
                owners.push_back(commands[index].name);
        }
        const std::string names =
            fmt::format("{}{}{} {}", option.shortName, option.shortName.empty() ? "" : ", ", option.name,
                        option.valueName);
        const bool isOfRecord = command == Command::Record && ofRecord.contains(option.name);
        if (isGeneral || (option.commands & bit(command)) != 0)
            text +=
                fmt::format("  {:<22}{}{}{}\n", names, fmt::join(owners, ", "), owners.empty() ? "" : ": ",
                            isOfRecord ? ofRecord.at(option.name) : option.help);
    }
    if (command == Command::Record)
        return text + "\nWith a COMMAND, it records while that runs. Only trace-cmd runs as root.\n";
    if (isGeneral || command == Command::Export || command == Command::Sql) {
        text += "\nTables:\n";
        for (const Table table : allTables())
            text += fmt::format("  {:<22}{}\n", nameOf(table), definitionOf(table).summary);
    }
    return text + "\nTIME is seconds as traces print them (164.689822), a number with a unit\n"
                  "(164689822643ns; also us, ms and s), or an offset from the first event (+200ms).\n"
                  "LIST is numbers separated by commas. EXPR compares columns or event fields with\n"
                  "== != < <= > >= or ~ (a pattern), joined by && || and !; bare words match text.\n"
                  "FILE may be - for standard input, and may be compressed, or in a zip or tar archive.\n"
                  "Exit status: 0 done, 1 cannot read, write or judge, 2 wrong usage, 3 a gate "
                  "failed.\n";
}

} // namespace wakeline
