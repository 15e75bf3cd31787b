#include "tests/parsers/archive_writer.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace wakeline::testing {
namespace {

std::string writeArchive(const char* format, const char* filter, const ArchiveFiles& files) {
    std::string out;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                         archive_write_free);
    archive_write_set_format_by_name(writer.get(), format);
    if (filter != nullptr)
        archive_write_add_filter_by_name(writer.get(), filter);
    archive_write_set_bytes_in_last_block(writer.get(), 1);
    const auto append = [](archive*, void* to, const void* bytes, std::size_t size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
        return static_cast<la_ssize_t>(size);
    };
    archive_write_open(writer.get(), &out, nullptr, append, nullptr);
    for (const auto& [name, bytes] : files) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), name.ends_with('/') ? AE_IFDIR : AE_IFREG);
        archive_entry_set_size(entry.get(), std::ssize(bytes));
        archive_write_header(writer.get(), entry.get());
        archive_write_data(writer.get(), bytes.data(), bytes.size());
    }
    archive_write_close(writer.get());
    return out;
}

} // namespace

std::string archiveOf(const char* format, const ArchiveFiles& files) {
    return writeArchive(format, nullptr, files);
}

std::string compressedWith(const char* filter, const std::string& bytes) {
    return writeArchive("raw", filter, {{"data", bytes}});
}

} // namespace wakeline::testing
