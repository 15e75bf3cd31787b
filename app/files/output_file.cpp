#include "app/files/output_file.h"

#include <QFile>
#include <QSaveFile>

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

namespace wakeline {
namespace {

[[noreturn]] void fail(const std::string& name, std::string_view cause) {
    throw Error(fmt::format("Cannot write {}: {}.", name, cause));
}

void check(bool succeeded, const QFileDevice& file, const std::string& name) {
    if (succeeded)
        return;
    QString cause = file.errorString();
    cause.replace(0, 1, cause.left(1).toLower());
    fail(name, cause.toStdString());
}

void pour(QFileDevice& file, const std::string& name, const std::function<void(const ByteSink&)>& write) {
    write([&](std::string_view bytes) {
        check(file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes), file, name);
    });
}

} // namespace

std::vector<std::string> inputsOf(const Trace& trace) {
    std::vector<std::string> inputs = trace.info().otherFiles;
    inputs.push_back(trace.path == "-" ? "/dev/stdin" : trace.path);
    return inputs;
}

void writeOutput(const std::string& path, const std::vector<std::string>& inputs,
                 const std::function<void(const ByteSink&)>& write) {
    namespace fs = std::filesystem;
    constexpr QIODevice::OpenMode mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
    if (path.empty() || path == "-") {
        QFile out;
        check(out.open(STDOUT_FILENO, mode), out, "to standard output");
        return pour(out, "to standard output", write);
    }

    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (std::ranges::any_of(inputs,
                            [&](const std::string& input) { return fs::equivalent(path, input, ignored); }))
        fail(path, "it is the trace itself");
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
        return pour(out, path, write);
    }
    QSaveFile out(name);
    check(out.open(mode), out, path);
    pour(out, path, write);
    check(out.commit(), out, path);
}

} // namespace wakeline
