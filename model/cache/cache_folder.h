#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

namespace wakeline {

/// When a load uses the index cache.
struct CachePolicy {
    /// Empty for never.
    std::filesystem::path folder = {};
    /// Of all the indexes that are kept.
    std::uint64_t sizeLimit = std::uint64_t{32} << 30;
    /// An index that took this long to build is kept.
    std::chrono::milliseconds slowLoad{1000};
    /// One that is larger than this is built in a file from there on, and is kept too.
    std::uint64_t memoryLimit = std::uint64_t{384} << 20;

    /// For this user and the memory that there is.
    static CachePolicy standard();
};

/// Sixteen hexadecimal digits.
std::string digestOf(const std::string& text);

/// An open file, which is closed when it goes.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int operator*() const { return number_; }

private:
    int number_ = -1;
};

/// The files of the index cache. NAME.index holds an index and never changes, so a process that has it mapped
/// is safe whatever others do. NAME.seal vouches for it, and its time says when it was last used. A file that
/// is being written ends in .partial, and is locked.
///
/// Nothing here throws: where the folder fails, a trace is merely not cached.
class CacheFolder {
public:
    struct Partial {
        Descriptor file;
        std::filesystem::path path;
    };

    explicit CacheFolder(CachePolicy policy) : policy_(std::move(policy)) {}

    [[nodiscard]] const CachePolicy& policy() const { return policy_; }
    /// The bytes that its indexes take.
    [[nodiscard]] std::uint64_t size() const;
    void clear() const;
    /// Removes what processes that were killed have left, and notes with no index.
    void sweep() const;

    /// The index of that name, if it is sealed for `identity` and nothing has touched it since.
    [[nodiscard]] Descriptor openSealed(const std::string& name, const std::string& identity) const;

    /// NAME.TOPIC.note goes with an index. It reads as empty if it is damaged, or for another identity.
    [[nodiscard]] std::string readNote(const std::string& name, std::string_view topic,
                                       const std::string& identity) const;
    void writeNote(const std::string& name, std::string_view topic, const std::string& identity,
                   const std::string& line) const;

    /// It has no file if the folder cannot be made private, or cannot promise room to a mapped file.
    [[nodiscard]] Partial create() const;
    /// Gives the file its blocks at once, so that a full disk cannot fail a later write through a mapping. To
    /// leave the disk room, it may drop indexes, or refuse.
    [[nodiscard]] bool reserve(const Partial& partial, std::uint64_t offset, std::uint64_t bytes) const;
    /// Publishes a finished file, and drops the least recently used beyond the size limit.
    void seal(const Partial& partial, const std::string& name, const std::string& identity) const;

private:
    [[nodiscard]] bool isUsable() const;
    /// Drops the least recently used until that many bytes are free. Drops none, and fails, if all are too
    /// few.
    [[nodiscard]] bool drop(std::uint64_t bytes) const;

    CachePolicy policy_;
};

} // namespace wakeline
