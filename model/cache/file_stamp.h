#pragma once

#include <chrono>
#include <string>

namespace wakeline {

/// What the system says of a regular file. Any write changes it, because it has the time of the last change,
/// which no program can put back.
struct FileStamp {
    /// Which file it is. Empty if there is none, as is the rest.
    std::string file = {};
    /// That, with its size and times.
    std::string text = {};
    /// Since the last change.
    std::chrono::nanoseconds age{0};

    static FileStamp of(const std::string& path);
    static FileStamp of(int descriptor);
};

// What the file system that holds a path can promise.

/// FAT and those behind FUSE or SMB make the time of the last change up.
bool keepsTimeOfChange(const std::string& path);
/// Room that was reserved is there when a mapped page is written, and no other machine can take the file
/// away.
bool honoursReservations(const std::string& path);
/// It does so only for a file that is marked as not to be copied on write.
bool copiesOnWrite(const std::string& path);

} // namespace wakeline
