#include "model/base/memory_guard.h"

#include "model/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <limits>
#include <new>

namespace wakeline {
namespace {

constexpr std::uint64_t unlimitedBytes = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kibibyte = 1024;

/// Empty if it cannot be read.
std::string systemFile(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return {};
    std::array<char, 8192> text;
    const ssize_t size = read(descriptor, text.data(), text.size());
    close(descriptor);
    return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// The number on the line that starts with `key`.
std::optional<std::uint64_t> figureAfter(std::string_view text, std::string_view key) {
    while (!text.empty()) {
        if (std::string_view line = takeUntil(text, '\n'); line.starts_with(key)) {
            line = trimmed(line.substr(key.size()));
            return parseNumber<std::uint64_t>(takeUntil(line, ' '));
        }
    }
    return std::nullopt;
}

/// What a control group's limit leaves, given the files that hold the limit and the usage.
std::uint64_t roomBelowLimit(const std::string& limitFile, const std::string& usageFile) {
    // Where there is no limit, version 1 gives a huge number, and version 2 a word.
    const std::uint64_t limit = figureAfter(systemFile(limitFile), "").value_or(unlimitedBytes);
    if (limit >= unlimitedBytes / 4)
        return unlimitedBytes;
    return limit - std::min(limit, figureAfter(systemFile(usageFile), "").value_or(0));
}

std::uint64_t roomInGroup(const std::string& folder, bool isVersion2, std::uint64_t freeSwap) {
    const std::string prefix = folder + "/memory.";
    const std::uint64_t room = isVersion2
                                   ? roomBelowLimit(prefix + "max", prefix + "current")
                                   : roomBelowLimit(prefix + "limit_in_bytes", prefix + "usage_in_bytes");
    if (room == unlimitedBytes)
        return room;
    const std::string statistics = systemFile(prefix + "stat");
    const std::uint64_t cache =
        figureAfter(statistics, isVersion2 ? "active_file " : "total_active_file ").value_or(0) +
        figureAfter(statistics, isVersion2 ? "inactive_file " : "total_inactive_file ").value_or(0);
    if (freeSwap == 0)
        return room + cache;
    if (isVersion2)
        return room + cache +
               std::min(freeSwap, roomBelowLimit(prefix + "swap.max", prefix + "swap.current"));
    return cache + std::min(room + freeSwap,
                            roomBelowLimit(prefix + "memsw.limit_in_bytes", prefix + "memsw.usage_in_bytes"));
}

std::uint64_t roomInGroups(const std::string& root, std::uint64_t freeSwap) {
    std::uint64_t least = unlimitedBytes;
    const std::string groups = systemFile(root + "proc/self/cgroup");
    for (std::string_view rest = groups; !rest.empty();) {
        std::string_view path = takeUntil(rest, '\n');
        takeUntil(path, ':');
        const std::string_view controllers = takeUntil(path, ':');
        if (!controllers.empty() && !contains(controllers, "memory"))
            continue;
        const std::string mount = root + (controllers.empty() ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
        // Every ancestor's limit binds too, and a container sees its own group as the top one.
        for (path = path == "/" ? "" : path;; path = path.substr(0, path.rfind('/'))) {
            least = std::min(least, roomInGroup(mount + std::string(path), controllers.empty(), freeSwap));
            if (!contains(path, "/"))
                break;
        }
    }
    return least;
}

} // namespace

std::optional<std::uint64_t> availableMemory(const std::string& root) {
    const std::string machine = systemFile(root + "proc/meminfo");
    const std::uint64_t freeSwap = figureAfter(machine, "SwapFree:").value_or(0) * kibibyte;
    std::uint64_t room = roomInGroups(root, freeSwap);
    if (const auto available = figureAfter(machine, "MemAvailable:"))
        room = std::min(room, *available * kibibyte + freeSwap);
    return room == unlimitedBytes ? std::nullopt : std::optional(room);
}

void requireMemory(std::uint64_t bytes) {
    // Enough for what grows between two looks, and for the window to go on.
    constexpr std::uint64_t mostToSpare = 256 << 20;
    const std::uint64_t available = availableMemory().value_or(unlimitedBytes);
    if (available >= bytes + mostToSpare)
        return;
    // A process that is still small spares less, so that a small trace opens on a full machine.
    const std::uint64_t used =
        figureAfter(systemFile("/proc/self/status"), "RssAnon:").value_or(0) * kibibyte;
    if (available < bytes + std::min(mostToSpare, used / 4))
        throw std::bad_alloc();
}

void watchMemory() {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds betweenLooks{20};
    static std::atomic<Clock::time_point> nextLook{Clock::time_point()};
    const Clock::time_point now = Clock::now();
    if (Clock::time_point due = nextLook;
        now >= due && nextLook.compare_exchange_strong(due, now + betweenLooks))
        requireMemory(0);
}

} // namespace wakeline
