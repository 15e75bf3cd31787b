#include "model/cache/index_file.h"

#include "model/base/job.h"
#include "model/cache/index_archive.h"
#include "model/trace/trace_columns.h"

#include <unistd.h>

#include <cstring>

namespace wakeline {
namespace {

constexpr std::uint64_t nullOffset = ~std::uint64_t{0};

/// Holds the mapping of a finished file.
class FinishedIndex final : public SlabStore {
public:
    explicit FinishedIndex(Mapping pages) : pages_(std::move(pages)) {}
    std::span<std::byte> takeSlab(std::size_t /*bytes*/) override { throw std::bad_alloc(); }
    [[nodiscard]] bool isLarge() const override { return true; }

private:
    Mapping pages_;
};

class IndexReader {
public:
    static constexpr bool isReading = true;

    explicit IndexReader(std::span<std::byte> file) : rest_(file) {
        std::uint64_t slabBytes = 0;
        require(file.size() >= sizeof slabBytes);
        std::memcpy(&slabBytes, file.last(sizeof slabBytes).data(), sizeof slabBytes);
        require(slabBytes <= file.size());
        slabs_ = file.first(slabBytes);
        rest_ = file.subspan(slabBytes);
    }

    void bytes(void* out, std::size_t size) {
        require(size <= rest_.size());
        std::memcpy(out, rest_.data(), size);
        rest_ = rest_.subspan(size);
    }
    std::size_t count(std::size_t size) {
        bytes(&size, sizeof size);
        require(size <= rest_.size());
        return size;
    }
    template <typename T>
    void pointer(T*& out) {
        std::uint64_t offset = 0;
        bytes(&offset, sizeof offset);
        require(offset == nullOffset || offset < slabs_.size());
        out = offset == nullOffset ? nullptr : reinterpret_cast<T*>(slabs_.data() + offset);
    }
    void constant(std::string_view& out) {
        static StringTable constants;
        std::string text(count(0), '\0');
        bytes(text.data(), text.size());
        out = constants.intern(text).text;
    }

private:
    static void require(bool isSound) {
        if (!isSound)
            throw Error("the index is damaged");
    }

    std::span<std::byte> slabs_;
    std::span<std::byte> rest_;
};

} // namespace

class GrowingIndex::Writer {
public:
    static constexpr bool isReading = false;

    explicit Writer(GrowingIndex& index) : index_(index), end_(index.size_) {
        for (const Slab& slab : index.slabs_)
            byAddress_.push_back({slab.pages.bytes().data(), slab.pages.bytes().size(), slab.offset});
        std::ranges::sort(byAddress_, {}, &Place::start);
    }

    void bytes(const void* start, std::size_t size) {
        if (size > buffer_.size() - used_)
            flush();
        if (size > buffer_.size())
            return append({static_cast<const std::byte*>(start), size});
        std::memcpy(buffer_.data() + used_, start, size);
        used_ += size;
    }
    std::size_t count(std::size_t size) {
        bytes(&size, sizeof size);
        return size;
    }
    void pointer(const void* address) {
        const std::uint64_t offset =
            address == nullptr ? nullOffset : offsetOf(static_cast<const std::byte*>(address));
        bytes(&offset, sizeof offset);
    }
    void constant(std::string_view text) { bytes(text.data(), count(text.size())); }
    void flush() { append(std::span(buffer_).first(std::exchange(used_, 0))); }

private:
    struct Place {
        const std::byte* start = nullptr;
        std::size_t size = 0;
        std::uint64_t offset = 0;

        [[nodiscard]] std::uintptr_t distanceTo(const std::byte* address) const {
            return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
        }
    };

    std::uint64_t offsetOf(const std::byte* address) {
        if (latest_.distanceTo(address) >= latest_.size) {
            const auto after = std::ranges::upper_bound(byAddress_, address, {}, &Place::start);
            latest_ = after == byAddress_.begin() ? Place() : *std::prev(after);
            if (latest_.distanceTo(address) >= latest_.size)
                throw Error("a column lies outside the index");
        }
        return latest_.offset + latest_.distanceTo(address);
    }
    void append(std::span<const std::byte> more) {
        index_.write(std::exchange(end_, end_ + more.size()), more);
    }

    GrowingIndex& index_;
    std::vector<Place> byAddress_;
    Place latest_;
    std::vector<std::byte> buffer_ = std::vector<std::byte>(std::size_t{1} << 20);
    std::size_t used_ = 0;
    std::uint64_t end_;
};

bool GrowingIndex::reserve(std::uint64_t offset, std::uint64_t bytes) {
    if (!partial_ && !hasFailed_) {
        partial_ = folder_.create();
        if (partial_ && !mayBeKept_)
            unlink(std::exchange(partial_->path, {}).c_str());
    }
    if (hasFailed_ || !partial_ || !folder_.reserve(*partial_, offset, bytes))
        closeFile();
    return !hasFailed_;
}

std::span<std::byte> GrowingIndex::takeSlab(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const bool isInFile = size_ + bytes > folder_.policy().memoryLimit && reserve(size_, bytes);
    slabs_.push_back({isInFile ? Mapping::ofFile(*partial_->file, size_, bytes, Mapping::Access::Write)
                               : Mapping::ofMemory(bytes),
                      size_, isInFile});
    size_ += bytes;
    return slabs_.back().pages.bytes();
}

void GrowingIndex::write(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (!bytes.empty() &&
        (!reserve(offset, bytes.size()) || pwrite(*partial_->file, bytes.data(), bytes.size(),
                                                  static_cast<off_t>(offset)) != std::ssize(bytes)))
        throw Error("the index cannot be written");
}

void GrowingIndex::keep(const Trace& trace, const std::string& name, const std::string& identity) {
    if (size_ > folder_.policy().sizeLimit)
        return abandon();
    try {
        // A mapped index is never added to.
        forEachLaneOf(trace, [&](const Lane& lane, bool) { lane.summaries(trace.events); });
        const std::lock_guard lock(mutex_);
        for (const Slab& slab : slabs_) {
            if (!slab.isInFile)
                write(slab.offset, slab.pages.bytes());
        }
        Writer writer(*this);
        IndexArchive archive(writer);
        std::uint64_t slabBytes = size_;
        archive(const_cast<Trace&>(trace), slabBytes); // a writer changes nothing
        writer.flush();
        if (partial_)
            folder_.seal(*partial_, name, identity);
        closeFile();
    } catch (const std::exception&) {
        abandon(); // the trace is then loaded again the next time
    }
}

void GrowingIndex::closeFile() {
    hasFailed_ = true;
    if (partial_)
        unlink(partial_->path.c_str());
    partial_.reset();
}

void readIndex(const Descriptor& file, Trace& trace) {
    Mapping pages =
        Mapping::ofFile(*file, 0, static_cast<std::size_t>(lseek(*file, 0, SEEK_END)), Mapping::Access::Read);
    IndexReader reader(pages.bytes());
    IndexArchive archive(reader);
    archive(trace);
    trace.store = std::make_shared<FinishedIndex>(std::move(pages));
}

} // namespace wakeline
