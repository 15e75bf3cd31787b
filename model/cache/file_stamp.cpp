#include "model/cache/file_stamp.h"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <initializer_list>

namespace wakeline {
namespace {

FileStamp stampOf(const struct stat& status) {
    if (!S_ISREG(status.st_mode))
        return {};
    const std::string file = fmt::format("{}:{}", status.st_dev, status.st_ino);
    const auto changed =
        std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return {file,
            fmt::format("{} {} {}.{} {}", file, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                        changed.count()),
            std::chrono::system_clock::now().time_since_epoch() - changed};
}

bool liesOn(const std::string& path, std::initializer_list<std::uint32_t> kinds) {
    struct statfs system {};
    return statfs(path.c_str(), &system) == 0 &&
           std::ranges::count(kinds, static_cast<std::uint32_t>(system.f_type)) != 0;
}

} // namespace

FileStamp FileStamp::of(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? stampOf(status) : FileStamp();
}

FileStamp FileStamp::of(int descriptor) {
    struct stat status {};
    return fstat(descriptor, &status) == 0 ? stampOf(status) : FileStamp();
}

bool keepsTimeOfChange(const std::string& path) {
    constexpr std::uint32_t zfs = 0x2fc12fc1;
    return honoursReservations(path) || liesOn(path, {zfs, NFS_SUPER_MAGIC});
}

bool honoursReservations(const std::string& path) {
    return liesOn(path, {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, TMPFS_MAGIC,
                         OVERLAYFS_SUPER_MAGIC});
}

bool copiesOnWrite(const std::string& path) {
    return liesOn(path, {BTRFS_SUPER_MAGIC});
}

} // namespace wakeline
