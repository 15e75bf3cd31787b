#include "parsers/io/change_watch.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <string_view>
#include <thread>

namespace wakeline {
namespace {

constexpr std::uint64_t sampleBytes = 4096;
constexpr std::uint64_t sampleCount = 16;

/// Wraps around, as a file can claim any date.
std::int64_t nanosecondsOf(timespec time) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                     static_cast<std::uint64_t>(time.tv_nsec));
}

std::int64_t wallClock() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace

ChangeWatch::ChangeWatch(int descriptor) : descriptor_(descriptor) {
    const std::int64_t time = wallClock();
    original_ = stamp();
    checksums_ = checksums();
    trust(original_, time);
}

ChangeWatch::Stamp ChangeWatch::stamp() const {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0)
        return {};
    return {static_cast<std::uint64_t>(status.st_size), nanosecondsOf(status.st_mtim),
            nanosecondsOf(status.st_ctim)};
}

/// Of blocks spread evenly from the first byte to the last. They cover all of a small file.
std::vector<std::size_t> ChangeWatch::checksums() const {
    const std::uint64_t size = std::min(sampleBytes, original_.size);
    const std::uint64_t count = std::min(sampleCount, (original_.size + sampleBytes - 1) / sampleBytes);
    std::vector<std::size_t> sums;
    std::array<char, sampleBytes> block;
    for (std::uint64_t index = 0; index < count; ++index) {
        const std::uint64_t offset = index == 0 ? 0 : (original_.size - size) * index / (count - 1);
        const ssize_t got = pread(descriptor_, block.data(), size, static_cast<off_t>(offset));
        sums.push_back(std::hash<std::string_view>()(
            {block.data(), static_cast<std::size_t>(std::max<ssize_t>(got, 0))}));
    }
    return sums;
}

/// File times move in ticks, so a stamp that was fresh when it was taken can outlast another write.
void ChangeWatch::trust(Stamp stamp, std::int64_t takenAt) {
    constexpr std::int64_t longestTick = 10'000'000;
    const bool isFresh = stamp.touched > takenAt - longestTick && stamp.touched < takenAt + longestTick;
    trusted_ = isFresh ? Stamp() : stamp;
}

bool ChangeWatch::isSound(Stamp now) const {
    const bool samplesCoverAll = original_.size <= sampleCount * sampleBytes;
    if (now.size == original_.size && now.written != original_.written && !samplesCoverAll) {
        // Someone who appends sets the time first, and the size a moment later.
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        if (stamp().size <= original_.size)
            return false;
    }
    return now.size >= original_.size && checksums() == checksums_;
}

bool ChangeWatch::hasChanged() {
    const std::int64_t time = wallClock();
    const Stamp now = stamp();
    if (const std::shared_lock lock(mutex_); hasChanged_ || now == trusted_)
        return hasChanged_;
    const bool isStillSound = isSound(now);
    const std::lock_guard lock(mutex_);
    hasChanged_ = hasChanged_ || !isStillSound;
    trust(now, time);
    return hasChanged_;
}

} // namespace wakeline
