#pragma once

#include <cstdint>
#include <shared_mutex>
#include <vector>

namespace wakeline {

/// Tells whether an open file still holds the bytes that it had. Safe on any thread.
///
/// While its size and times stay the same, it does. If it has grown, or was only renamed or deleted,
/// checksums of a few blocks decide. A file that has shrunk, or was written to without growing, has changed.
class ChangeWatch {
public:
    explicit ChangeWatch(int descriptor);

    [[nodiscard]] std::uint64_t originalSize() const { return original_.size; }
    /// Ask after reading: the answer covers all that was read before.
    [[nodiscard]] bool hasChanged();

private:
    struct Stamp {
        std::uint64_t size = 0;
        /// In nanoseconds. Renaming and deleting change only the second.
        std::int64_t written = 0;
        std::int64_t touched = 0;

        bool operator==(const Stamp&) const = default;
    };

    [[nodiscard]] Stamp stamp() const;
    [[nodiscard]] std::vector<std::size_t> checksums() const;
    [[nodiscard]] bool isSound(Stamp now) const;
    void trust(Stamp stamp, std::int64_t takenAt);

    int descriptor_;
    Stamp original_;
    std::vector<std::size_t> checksums_;

    std::shared_mutex mutex_;
    /// The last stamp with which the file was found sound.
    Stamp trusted_;
    bool hasChanged_ = false;
};

} // namespace wakeline
