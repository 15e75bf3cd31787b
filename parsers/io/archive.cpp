#include "parsers/io/archive.h"

#include "model/base/text.h"
#include "parsers/io/spool.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>

namespace wakeline {
namespace {

constexpr std::size_t archiveStep = 64 << 10;

/// The library gives names in the thread's locale, and none at all where that cannot spell them.
class Utf8Locale {
public:
    Utf8Locale() {
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        before_ = uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { uselocale(before_); }

private:
    locale_t before_;
};

/// A library that was built without a compressor would run a program in its place, and says so by a warning.
bool isBuiltIn(int (*support)(archive*)) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> trial(archive_read_new(), archive_read_free);
    return trial && support(trial.get()) == ARCHIVE_OK;
}

} // namespace

Archive::Archive(const InputFile& file, Diagnostics& diagnostics, Job& job)
    : file_(file), diagnostics_(diagnostics), job_(job), reader_(archive_read_new()) {
    if (reader_ == nullptr)
        throw std::bad_alloc();
}

Archive::~Archive() {
    archive_read_free(reader_);
}

std::unique_ptr<Archive> Archive::open(const InputFile& file, Kind kind, Diagnostics& diagnostics, Job& job) {
    auto opened = std::make_unique<Archive>(file, diagnostics, job);
    return opened->start(kind) ? std::move(opened) : nullptr;
}

bool Archive::start(Kind kind) {
    if (kind == Kind::Stream) {
        // Not gzip: the library ignores its checksum, and would pass damaged events as sound.
        for (const auto support : {archive_read_support_filter_xz, archive_read_support_filter_bzip2,
                                   archive_read_support_filter_lz4, archive_read_support_filter_zstd}) {
            if (isBuiltIn(support))
                support(reader_);
        }
        archive_read_support_format_raw(reader_);
        archive_read_support_format_empty(reader_);
    } else if (file_.read(0, 2) == "PK") {
        archive_read_support_format_zip(reader_);
    } else {
        archive_read_support_format_tar(reader_);
        archive_read_set_format_option(reader_, "tar", "read_concatenated_archives", "1");
    }
    archive_read_set_callback_data(reader_, this);
    archive_read_set_read_callback(reader_, [](archive*, void* self, const void** bytes) {
        return static_cast<la_ssize_t>(static_cast<Archive*>(self)->supply(bytes));
    });
    archive_read_set_seek_callback(reader_, [](archive*, void* self, la_int64_t offset, int whence) {
        return la_int64_t{static_cast<Archive*>(self)->seek(offset, whence)};
    });
    const bool isOpen = archive_read_open1(reader_) == ARCHIVE_OK;
    if (thrown_)
        std::rethrow_exception(thrown_);
    if (kind == Kind::Files)
        return isOpen && file_.read(0, 1) != std::string(1, '\0'); // zeros pass for an empty tar
    if (!isOpen)
        noteFault(true);
    if (layers() == 0)
        return false;
    const bool isEmpty = !nextFile();
    hasFileEnded_ = isEmpty;
    return true;
}

int Archive::layers() const {
    return archive_filter_count(reader_) - 1;
}

std::int64_t Archive::supply(const void** bytes) noexcept {
    try {
        job_.throwIfCancelled();
        job_.setProgress(std::min(offset_, file_.size()), file_.size() + 1);
        packed_ = file_.read(offset_, archiveStep);
    } catch (...) {
        thrown_ = std::current_exception();
        return ARCHIVE_FATAL;
    }
    offset_ += packed_.size();
    *bytes = packed_.data();
    return std::ssize(packed_);
}

std::int64_t Archive::seek(std::int64_t offset, int whence) noexcept {
    const std::uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? offset_ : file_.size();
    offset_ = static_cast<std::uint64_t>(std::clamp<__int128_t>(__int128_t{base} + offset, 0, file_.size()));
    return static_cast<std::int64_t>(offset_);
}

void Archive::noteFault(bool isAllLost) {
    if (thrown_)
        std::rethrow_exception(thrown_);
    const char* reported = archive_error_string(reader_);
    const std::string cause = validUtf8(trimmed(reported != nullptr ? reported : "no cause"));
    if (contains(cause, "requires too much memory"))
        throw Error("it is compressed with a zstd window of more than 128 MiB. Unpack it first, with "
                    "zstd -d --long=31");
    if (TextMatcher("passphrase").matches(cause) || TextMatcher("encrypt").matches(cause))
        throw Error("it is an encrypted archive; unpack it first");
    if (isAllLost)
        throw Error(fmt::format("it is an archive that is cut short, damaged or packed in an unusual way "
                                "(libarchive reports \"{}\")",
                                cause));
    if (std::exchange(hasFault_, true))
        return;
    if (TextMatcher("truncated").matches(cause) || contains(cause, "No progress")) // the second is xz's
        diagnostics_.add(Problem::TruncatedFile);
    else
        diagnostics_.add(Problem::DamagedStream, 1, fmt::format("libarchive reports \"{}\".", cause));
}

std::optional<std::string> Archive::nextFile() {
    const Utf8Locale locale;
    head_.clear();
    hasFileEnded_ = false;
    while (true) {
        job_.throwIfCancelled();
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(reader_, &entry);
        if (status == ARCHIVE_EOF)
            return std::nullopt;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            if (!hasFault_)
                noteFault(archive_file_count(reader_) <= 1);
            return std::nullopt;
        }
        if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
            const char* name = archive_entry_pathname(entry);
            return name != nullptr ? name : "";
        }
    }
}

std::size_t Archive::read(std::span<char> out) {
    // A call that meets a fault gives up what it has copied, so each asks for little.
    constexpr std::size_t piece = 4 << 10;
    std::size_t filled = 0;
    while (filled < out.size() && !hasFileEnded_) {
        const la_ssize_t count =
            archive_read_data(reader_, out.data() + filled, std::min(piece, out.size() - filled));
        if (count == 0)
            break;
        hasFileEnded_ = count < 0;
        if (hasFileEnded_)
            noteFault(false);
        else
            filled += static_cast<std::size_t>(count);
    }
    return filled;
}

std::string_view Archive::head(std::size_t size) {
    head_.resize(size);
    head_.resize(read(head_));
    return head_;
}

std::unique_ptr<InputFile> Archive::unpack() {
    auto spool = std::make_unique<Spool>(file_, layers() == 0);
    spool->append(head_);
    std::string plain(archiveStep, '\0');
    while (const std::size_t count = read(plain)) {
        job_.throwIfCancelled();
        spool->append({plain.data(), count});
    }
    return spool;
}

} // namespace wakeline
