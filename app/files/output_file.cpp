#include "app/files/output_file.h"

#include "app/files/progress_line.h"
#include "model/reports/html_report.h"
#include "parsers/formats.h"
#include "parsers/unwrap.h"

#include <QFile>
#include <QSaveFile>
#include <QScopeGuard>

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

namespace wakeline {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& name, std::string_view cause) {
    throw Error(fmt::format("Cannot write {}: {}{}.", name, caseFolded(cause.substr(0, 1)),
                            cause.substr(std::min<std::size_t>(1, cause.size()))));
}

void check(bool succeeded, const QFileDevice& file, const std::string& name) {
    if (!succeeded)
        fail(name, file.errorString().toStdString());
}

/// With nothing that can steer a terminal but the ends of its lines.
std::string printableLines(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const bool hasEnd = contains(bytes, "\n");
        std::string_view line = takeUntil(bytes, '\n');
        line.remove_suffix(hasEnd && line.ends_with('\r') ? 1 : 0);
        text.append(printable(line)).append(hasEnd ? "\n" : "");
    }
    return text;
}

/// Not through Qt, which loses the cause when a disk fills in the middle of a write.
void pour(int descriptor, const std::string& name, const std::function<void(const ByteSink&)>& write) {
    const bool isTerminal = isatty(descriptor) != 0;
    const bool mayReachTerminal = isTerminal || lseek(descriptor, 0, SEEK_CUR) < 0; // through a pipe
    write([&](std::string_view bytes) {
        if (mayReachTerminal)
            ProgressLine::end();
        const std::string lines = isTerminal ? printableLines(bytes) : std::string();
        for (std::string_view rest = isTerminal ? lines : bytes; !rest.empty();) {
            const ssize_t written = ::write(descriptor, rest.data(), rest.size());
            if (written < 0 && errno != EINTR)
                fail(name, std::generic_category().message(errno));
            rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
        }
    });
}

/// The open file of this process that a name such as /dev/stdout or /dev/fd/3 stands for. To open it anew, or
/// to replace the file behind it, would lose what the shell has put there.
std::optional<int> descriptorNamedBy(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code error;
    for (int links = 0; links < mostLinks && !error; ++links) {
        if (std::error_code ignored; fs::equivalent(path.parent_path(), "/proc/self/fd", ignored))
            return parseNumber<int>(path.filename().native());
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return std::nullopt;
}

bool holdsTrace(const std::string& path) {
    std::string head(headBytes, '\0');
    head.resize(static_cast<std::size_t>(std::ifstream(path).read(head.data(), headBytes).gcount()));
    // An earlier export may quote the lines of a trace, but it starts with the names of columns.
    const auto end = std::ranges::find_if(head, [](char c) { return !isWordCharacter(c) && c != ','; });
    const bool hasColumns = end != head.begin() && std::string_view(end, head.end()).starts_with("\r\n");
    return !head.empty() && !hasColumns && !head.starts_with("PAR1") && !head.starts_with(startOfReport) &&
           (mayBeTrace(head) || isPacked(head));
}

} // namespace

std::vector<std::string> inputsOf(const Machines& machines) {
    std::vector<std::string> inputs;
    for (const Shared<Trace>& trace : machines) {
        std::ranges::copy(trace->info().otherFiles, std::back_inserter(inputs));
        inputs.push_back(trace->path == "-" ? "/dev/stdin" : trace->path);
    }
    return inputs;
}

void writeOutput(const std::string& path, const std::vector<std::string>& inputs,
                 const std::function<void(const ByteSink&)>& write) {
    constexpr QIODevice::OpenMode mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
    if (path.empty() || path == "-")
        return pour(STDOUT_FILENO, "to standard output", write);

    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (std::ranges::any_of(inputs,
                            [&](const std::string& input) { return fs::equivalent(path, input, ignored); }))
        fail(path, "it is the trace itself");
    if (const std::optional<int> descriptor = descriptorNamedBy(path))
        return pour(*descriptor, path, write);
    if (!inputs.empty() && fs::is_regular_file(status) && holdsTrace(path))
        fail(path,
             "it is a trace or an archive, which would be lost. Choose another name, or delete it first");
    if (fs::is_directory(status))
        fail(path, "it is a folder");
    if (const fs::path folder = fs::path(path).parent_path();
        !folder.empty() && !fs::is_directory(folder, ignored))
        fail(path, "its folder does not exist");

    const QString name = QFile::decodeName(path.c_str());
    if (QFile::encodeName(name).toStdString() != path) // Qt would quietly write to another name
        fail(path, "its name is not valid UTF-8");
    if (fs::exists(status) && !fs::is_regular_file(status)) { // a device or a pipe must not be replaced
        QFile out(name);
        check(out.open(mode), out, path);
        return pour(out.handle(), path, write);
    }
    QSaveFile out(name);
    check(out.open(mode), out, path);
    pour(out.handle(), path, write);
    check(out.commit(), out, path);
}

void writeFolder(const std::string& path, const std::function<void(const std::string&)>& write) {
    std::error_code error;
    fs::path folder = fs::weakly_canonical(fs::absolute(path, error), error);
    folder = folder.has_filename() ? folder : folder.parent_path();
    if (fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
        fail(path, "it exists, and is not an empty folder. Choose another name, or delete it first");
    const fs::path staged = fs::path(folder).replace_filename(fmt::format(".wakeline-{}.partial", getpid()));
    if (!fs::create_directory(staged, error))
        fail(path, error ? error.message() : staged.string() + " is in the way");
    const QScopeGuard cleanUp([&] { fs::remove_all(staged, error); });
    write(staged);
    fs::rename(staged, folder, error);
    if (error)
        fail(path, error.message());
}

} // namespace wakeline
