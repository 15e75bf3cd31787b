#include "parsers/io/input_file.h"

#include "model/base/job.h"
#include "model/base/memory_guard.h"

#include <fmt/core.h>

#include <algorithm>

namespace wakeline {

std::string InputFile::read(std::uint64_t offset, std::uint64_t size) const {
    size = offset < this->size() ? std::min(size, this->size() - offset) : 0;
    if (size > 1 << 24)
        requireMemory(size);
    std::string bytes(size, '\0');
    bytes.resize(readInto(offset, bytes));
    return bytes;
}

void throwFileChanged() {
    throw FileChanged("it has changed since it was opened; open it again");
}

void throwFileChanged(const std::string& path) {
    try {
        throwFileChanged();
    } catch (const FileChanged&) {
        rethrowNamingFile("read", path);
    }
}

std::string sentenceNamingFile(std::string_view verb, const std::string& path, std::string_view cause) {
    return fmt::format("Cannot {} {}: {}.", verb, path == "-" ? "standard input" : path, cause);
}

void rethrowNamingFile(std::string_view verb, const std::string& path) {
    const auto sentence = [&](std::string_view cause) { return sentenceNamingFile(verb, path, cause); };
    try {
        throw;
    } catch (const FileChanged& error) {
        throw FileChanged(sentence(error.what()));
    } catch (const OutOfMemory& error) {
        throw OutOfMemory(sentence(error.what()));
    } catch (const Error& error) {
        throw Error(sentence(error.what()));
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(sentence("there is not enough memory"));
    }
}

} // namespace wakeline
