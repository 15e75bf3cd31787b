#include "parsers/io/input_file.h"

#include "model/job.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

} // namespace

// O_NONBLOCK, because opening a named pipe would otherwise wait for a writer.
InputFile::InputFile(const std::string& path)
    : path_(path), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0)
        throw Error(describeErrno());
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor_);
        throw Error(S_ISDIR(status.st_mode) ? "it is a folder, not a file"
                                            : "it is a pipe or a device; save the trace to a file first");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
}

InputFile::~InputFile() {
    close(descriptor_);
}

std::size_t InputFile::readInto(std::uint64_t offset, std::span<char> out) const {
    std::size_t done = 0;
    while (done < out.size() && offset < size_) {
        const ssize_t count =
            pread(descriptor_, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            throw Error(describeErrno());
    }
    return done;
}

std::string InputFile::read(std::uint64_t offset, std::uint64_t size) const {
    std::string bytes(offset < size_ ? std::min(size, size_ - offset) : 0, '\0');
    bytes.resize(readInto(offset, bytes));
    return bytes;
}

} // namespace wakeline
