#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/output_file.h"

#include <csignal>

namespace {

using namespace wakeline;

enum ExitStatus : std::uint8_t { Done = 0, CannotReadOrWrite = 1, WrongUsage = 2 };

void run(const Arguments& arguments) {
    if (arguments.help || arguments.version) {
        return writeOutput({}, {}, [&](const ByteSink& sink) {
            sink(arguments.help ? helpText(arguments.command) : "wakeline " WAKELINE_VERSION "\n");
        });
    }
    switch (arguments.command) {
    case Command::Window: return runWindow(arguments);
    case Command::Info: return runInfo(arguments);
    case Command::Export: return runExport(arguments);
    case Command::Snapshot: return runSnapshot(arguments);
    }
}

} // namespace

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN); // a limit on file size is then an error like a full disk
    try {
        run(Arguments::parse(std::vector<std::string_view>(argv + 1, argv + argc)));
        return Done;
    } catch (const UsageError& error) {
        printError(std::string(error.what()) + " See wakeline --help.");
        return WrongUsage;
    } catch (const std::exception& error) {
        printError(error.what());
        return CannotReadOrWrite;
    }
}
