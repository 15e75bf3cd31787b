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

    explicit Writer(GrowingIndex& index) : index_(index), end_(index.size_) {}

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
        const std::uint64_t offset = address == nullptr ? nullOffset : index_.offsetOf(address);
        bytes(&offset, sizeof offset);
    }
    void constant(std::string_view text) { bytes(text.data(), count(text.size())); }
    void flush() { append(std::span(buffer_).first(std::exchange(used_, 0))); }

private:
    void append(std::span<const std::byte> more) {
        index_.write(std::exchange(end_, end_ + more.size()), more);
    }

    GrowingIndex& index_;
    std::vector<std::byte> buffer_ = std::vector<std::byte>(std::size_t{1} << 20);
    std::size_t used_ = 0;
    std::uint64_t end_;
};

std::shared_ptr<GrowingIndex> GrowingIndex::make(const CacheFolder& folder, bool mayBeKept) {
    try {
        return std::make_shared<GrowingIndex>(folder, mayBeKept);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

std::uint64_t GrowingIndex::offsetOf(const void* address) const {
    const std::uint64_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(pages_.bytes().data());
    if (offset >= size_)
        throw Error("a column lies outside the index");
    return offset;
}

bool GrowingIndex::reserve(std::uint64_t offset, std::uint64_t bytes) {
    if (!partial_.file && !hasFailed_) {
        partial_ = folder_.create();
        if (!mayBeKept_)
            unlink(std::exchange(partial_.path, {}).c_str());
    }
    if (hasFailed_ || !partial_.file || !folder_.reserve(partial_, offset, bytes))
        closeFile();
    return !hasFailed_;
}

std::span<std::byte> GrowingIndex::takeSlab(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const std::uint64_t offset = size_;
    const std::size_t padding = -bytes % Mapping::hugePageBytes;
    std::span<std::byte> slab;
    if (offset + bytes > folder_.policy().memoryLimit && reserve(offset, bytes)) {
        slab = pages_.placeFile(offset, bytes, *partial_.file, Mapping::Access::Write);
    } else {
        slab = pages_.placeMemory(offset, bytes);
        slabsInMemory_.emplace_back(slab);
    }
    size_ += bytes + padding;
    return slab;
}

void GrowingIndex::write(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (!bytes.empty() &&
        (!reserve(offset, bytes.size()) ||
         pwrite(*partial_.file, bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes)))
        throw Error("the index cannot be written");
}

void GrowingIndex::keep(const Trace& trace, const std::string& name, const std::string& identity) {
    if (size_ > folder_.policy().sizeLimit)
        return abandon();
    try {
        // A mapped index is never added to.
        forEachLaneOf(trace, [&](const Lane& lane, bool) { lane.summaries(trace.events); });
        const std::lock_guard lock(mutex_);
        for (const std::span<const std::byte> slab : slabsInMemory_)
            write(offsetOf(slab.data()), slab);
        Writer writer(*this);
        IndexArchive archive(writer);
        std::uint64_t slabBytes = size_;
        archive(const_cast<Trace&>(trace), slabBytes); // a writer changes nothing
        writer.flush();
        folder_.seal(partial_, name, identity);
        closeFile();
    } catch (const std::exception&) {
        abandon(); // the trace is then loaded again the next time
    }
}

void GrowingIndex::closeFile() {
    hasFailed_ = true;
    unlink(std::exchange(partial_, {}).path.c_str());
}

void readIndex(const Descriptor& file, Trace& trace) {
    const auto size = static_cast<std::size_t>(lseek(*file, 0, SEEK_END));
    Mapping pages(size);
    IndexReader reader(pages.placeFile(0, size, *file, Mapping::Access::Read));
    IndexArchive archive(reader);
    archive(trace);
    trace.store = std::make_shared<FinishedIndex>(std::move(pages));
}

} // namespace wakeline
