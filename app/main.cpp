#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/files/output_file.h"
#include "model/filter/filter.h"

#include <csignal>

namespace {

using namespace wakeline;

ExitStatus run(const Arguments& arguments) {
    if (arguments.help || arguments.version) {
        writeOutput({}, {}, [&](const ByteSink& sink) {
            sink(arguments.help ? helpText(arguments.command) : "wakeline " WAKELINE_VERSION "\n");
        });
        return ExitStatus::Done;
    }
    switch (arguments.command) {
    case Command::Info: return runInfo(arguments);
    case Command::Export: return runExport(arguments);
    case Command::Diagnose: return runDiagnose(arguments);
    case Command::Latency: return runLatency(arguments);
    case Command::Explain: return runExplain(arguments);
    case Command::Compare: return runCompare(arguments);
    case Command::Profile: return runProfile(arguments);
    case Command::Sql: return runSql(arguments);
    case Command::Cut: return runCut(arguments);
    case Command::Report: return runReport(arguments);
    case Command::Record: return runRecord(arguments);
    case Command::Snapshot: runSnapshot(arguments);
    case Command::Window: break;
    }
    return runWindow(arguments);
}

} // namespace

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN); // a limit on file size is then an error like a full disk
    Arguments arguments;
    try {
        arguments = Arguments::parse(std::vector<std::string_view>(argv + 1, argv + argc));
        return static_cast<int>(run(arguments));
    } catch (const FilterError& error) {
        printError(std::string("--filter: ") + error.what());
        printPlace(arguments.filter, error.offset, error.length);
        return static_cast<int>(ExitStatus::WrongUsage);
    } catch (const UsageError& error) {
        printError(std::string(error.what()) + " See wakeline --help.");
        return static_cast<int>(ExitStatus::WrongUsage);
    } catch (const std::bad_alloc&) {
        printError("There is not enough memory.");
        return static_cast<int>(ExitStatus::CannotReadOrWrite);
    } catch (const std::exception& error) {
        printError(error.what());
        return static_cast<int>(ExitStatus::CannotReadOrWrite);
    }
}
