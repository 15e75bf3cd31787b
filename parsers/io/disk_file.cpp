#include "parsers/io/disk_file.h"

#include "parsers/io/change_watch.h"
#include "parsers/io/spool.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace wakeline {
namespace {

std::string describeErrno() {
    if (errno == ENOENT)
        return "there is no such file";
    if (errno == EACCES)
        return "you do not have permission to read it";
    return "the system reports \"" + std::generic_category().message(errno) + "\"";
}

// O_NONBLOCK, because opening a named pipe would otherwise wait for a writer.
int openForReading(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        throw Error(describeErrno());
    return descriptor;
}

std::unique_ptr<InputFile> drain(int descriptor, const std::string& path, const Job& job,
                                 const std::shared_ptr<SlabStore>& scratch) {
    constexpr int cancelCheckMs = 50;
    auto spool = std::make_unique<Spool>(path, scratch);
    std::string block(std::size_t{1} << 16, '\0');
    while (true) {
        job.throwIfCancelled();
        if (pollfd wanted{descriptor, POLLIN, 0}; poll(&wanted, 1, cancelCheckMs) <= 0)
            continue;
        const ssize_t count = ::read(descriptor, block.data(), block.size());
        if (count == 0)
            return spool;
        if (count > 0)
            spool->append({block.data(), static_cast<std::size_t>(count)});
        else if (errno != EINTR && errno != EAGAIN)
            throw Error(describeErrno());
    }
}

} // namespace

DiskFile::DiskFile(const std::string& path, std::shared_ptr<SlabStore> scratch)
    : InputFile(path, std::move(scratch)), descriptor_(openForReading(path)) {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor_);
        throw Error(S_ISDIR(status.st_mode) ? "it is a folder, not a file"
                                            : "it is a pipe or a device; save the trace to a file first");
    }
    watch_ = std::make_unique<ChangeWatch>(descriptor_);
    size_ = watch_->originalSize();
}

DiskFile::~DiskFile() {
    close(descriptor_);
}

std::size_t DiskFile::readInto(std::uint64_t offset, std::span<char> out) const {
    std::size_t done = 0;
    out = out.first(offset < size_ ? std::min<std::uint64_t>(out.size(), size_ - offset) : 0);
    while (done < out.size()) {
        const ssize_t count =
            pread(descriptor_, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            throw Error(describeErrno());
    }
    if (watch_->hasChanged())
        throwFileChanged();
    return done;
}

std::unique_ptr<InputFile> openInput(const std::string& path, const Job& job,
                                     const std::shared_ptr<SlabStore>& scratch) {
    if (path == "-") {
        if (isatty(STDIN_FILENO) != 0)
            throw Error("standard input is a terminal; pipe a trace into it");
        return drain(STDIN_FILENO, path, job, scratch);
    }
    if (struct stat status{}; stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode))
        return std::make_unique<DiskFile>(path, scratch);
    const int descriptor = openForReading(path);
    const std::unique_ptr<const int, void (*)(const int*)> closer(&descriptor,
                                                                  [](const int* one) { close(*one); });
    return drain(descriptor, path, job, scratch);
}

} // namespace wakeline
