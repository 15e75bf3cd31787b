#include "model/cache/cache_folder.h"

#include "model/base/memory_guard.h"
#include "model/base/text.h"
#include "model/cache/file_stamp.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <vector>

namespace wakeline {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;
/// By then the kernel has written a file to the disk of its own accord.
constexpr std::chrono::seconds writebackDelay{40};
constexpr std::string_view onDisk = "on disk";

std::string firstLineOf(const fs::path& path) {
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

fs::path sealOf(fs::path index) {
    return index.replace_extension(".seal");
}

/// Waiting for the disk would hold up a command's end. So a seal at first holds only until the machine
/// restarts, which may have lost some of the index.
std::string thisBoot() {
    return "boot " + firstLineOf("/proc/sys/kernel/random/boot_id");
}

std::string sealText(const Descriptor& index, const std::string& identity, std::string_view until) {
    return identity + ", " + FileStamp::of(*index).text + ", " + std::string(until);
}

/// A process that ends sooner leaves this to the next that uses the index.
void sealForGoodAfter(std::chrono::nanoseconds delay, const Descriptor& index, const fs::path& seal,
                      const std::string& identity) {
    Descriptor file(open(seal.c_str(), O_WRONLY | O_CLOEXEC));
    Descriptor copy(fcntl(*index, F_DUPFD_CLOEXEC, 0));
    try {
        std::thread([delay, text = sealText(index, identity, onDisk) + '\n', file = std::move(file),
                     copy = std::move(copy)] {
            std::this_thread::sleep_for(delay);
            if (fdatasync(*copy) == 0)
                std::ignore = write(*file, text.data(), text.size());
        }).detach();
    } catch (const std::system_error&) {
        return; // there is no room for a thread
    }
}

std::vector<fs::path> filesEndingIn(const fs::path& folder, std::string_view ending) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (entry->path().extension() == ending)
            files.push_back(entry->path());
    }
    return files;
}

std::uint64_t sizeOf(const fs::path& file) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(file, error);
    return error ? 0 : size;
}

void removeIndex(const fs::path& index) {
    unlink(sealOf(index).c_str());
    unlink(index.c_str());
}

} // namespace

CachePolicy CachePolicy::standard() {
    const auto variable = [](const char* name) -> std::string {
        const char* value = std::getenv(name);
        return value != nullptr ? value : "";
    };
    CachePolicy policy;
    if (const fs::path given = variable("XDG_CACHE_HOME"); given.is_absolute())
        policy.folder = given / "wakeline";
    else if (const fs::path home = variable("HOME"); home.is_absolute())
        policy.folder = home / ".cache/wakeline";
    if (const auto limit = parseNumber<std::uint32_t>(variable("WAKELINE_CACHE_GB")))
        policy.sizeLimit = *limit * gibibyte;
    // What is not in the file needs memory too: the threads, and the work that follows the load.
    rlimit data{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &data);
    policy.memoryLimit = std::min<std::uint64_t>(
        {policy.memoryLimit, data.rlim_cur / 16, availableMemory().value_or(RLIM_INFINITY) / 4});
    return policy;
}

std::string digestOf(const std::string& text) {
    return fmt::format("{:016x}", std::hash<std::string>()(text));
}

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

std::uint64_t CacheFolder::size() const {
    std::uint64_t sum = 0;
    for (const fs::path& index : filesEndingIn(policy_.folder, ".index"))
        sum += sizeOf(index);
    return sum;
}

void CacheFolder::clear() const {
    std::ranges::for_each(filesEndingIn(policy_.folder, ".index"), removeIndex);
    sweep();
}

void CacheFolder::sweep() const {
    for (const fs::path& note : filesEndingIn(policy_.folder, ".note")) {
        if (sizeOf(note.parent_path() / note.stem().replace_extension(".index")) == 0)
            unlink(note.c_str());
    }
    for (const fs::path& partial : filesEndingIn(policy_.folder, ".partial")) {
        const Descriptor file(open(partial.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        if (file && flock(*file, LOCK_EX | LOCK_NB) == 0)
            unlink(partial.c_str());
    }
}

bool CacheFolder::isUsable() const {
    struct stat status {};
    return stat(policy_.folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid() &&
           ((status.st_mode & (S_IRWXG | S_IRWXO)) == 0 ||
            chmod(policy_.folder.c_str(), status.st_mode & S_IRWXU) == 0) &&
           honoursReservations(policy_.folder);
}

Descriptor CacheFolder::openSealed(const std::string& name, const std::string& identity) const {
    const fs::path path = policy_.folder / (name + ".index");
    Descriptor index(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!index || !isUsable())
        return {};
    if (const std::string seal = firstLineOf(sealOf(path)); seal == sealText(index, identity, thisBoot())) {
        sealForGoodAfter(writebackDelay - FileStamp::of(*index).age, index, sealOf(path), identity);
    } else if (seal != sealText(index, identity, onDisk)) {
        removeIndex(path);
        return {};
    }
    std::error_code ignored;
    fs::last_write_time(sealOf(path), fs::file_time_type::clock::now(), ignored);
    return index;
}

std::string CacheFolder::readNote(const std::string& name, std::string_view topic,
                                  const std::string& identity) const {
    const std::string text = firstLineOf(policy_.folder / fmt::format("{}.{}.note", name, topic));
    std::string_view line = text;
    const std::string_view digest = takeUntil(line, ' ');
    return digest == digestOf(identity + std::string(line)) ? std::string(line) : std::string();
}

void CacheFolder::writeNote(const std::string& name, std::string_view topic, const std::string& identity,
                            const std::string& line) const {
    if (sizeOf(policy_.folder / (name + ".index")) != 0)
        std::ofstream(policy_.folder / fmt::format("{}.{}.note", name, topic))
            << digestOf(identity + line) << ' ' << line << '\n';
}

CacheFolder::Partial CacheFolder::create() const {
    std::error_code ignored;
    fs::create_directories(policy_.folder.parent_path(), ignored);
    mkdir(policy_.folder.c_str(), S_IRWXU);
    if (!isUsable())
        return {};
    constexpr std::string_view ending = ".partial";
    std::string path = (policy_.folder / "XXXXXX").string().append(ending);
    Descriptor file(mkostemps(path.data(), ending.size(), O_CLOEXEC));
    if (!file)
        return {};
    flock(*file, LOCK_EX);
    // Btrfs would otherwise need new blocks for every rewrite. The others refuse, and have no such need.
    int flags = FS_NOCOW_FL;
    if (copiesOnWrite(policy_.folder) && ioctl(*file, FS_IOC_SETFLAGS, &flags) != 0) {
        unlink(path.c_str());
        return {};
    }
    return Partial{std::move(file), path};
}

bool CacheFolder::drop(std::uint64_t bytes) const {
    if (bytes == 0 || size() < bytes)
        return bytes == 0;
    std::vector<std::pair<fs::file_time_type, fs::path>> byUse;
    for (const fs::path& index : filesEndingIn(policy_.folder, ".index")) {
        std::error_code ignored; // one with no seal comes first
        byUse.emplace_back(fs::last_write_time(sealOf(index), ignored), index);
    }
    std::ranges::sort(byUse);
    for (auto next = byUse.begin(); next != byUse.end() && bytes != 0; ++next) {
        bytes -= std::min(bytes, sizeOf(next->second));
        removeIndex(next->second);
    }
    return true;
}

bool CacheFolder::reserve(const Partial& partial, std::uint64_t offset, std::uint64_t bytes) const {
    std::error_code error;
    const fs::space_info disk = fs::space(policy_.folder, error);
    const std::uint64_t wanted = bytes + std::min(4 * gibibyte, disk.capacity / 10);
    return !error && drop(wanted - std::min(wanted, disk.available)) &&
           fallocate(*partial.file, 0, static_cast<off_t>(offset), static_cast<off_t>(bytes)) == 0;
}

void CacheFolder::seal(const Partial& partial, const std::string& name, const std::string& identity) const {
    const fs::path path = policy_.folder / (name + ".index");
    removeIndex(path);
    const std::uint64_t total = size() + sizeOf(partial.path);
    if (!drop(total - std::min(total, policy_.sizeLimit)) || fchmod(*partial.file, S_IRUSR) != 0 ||
        rename(partial.path.c_str(), path.c_str()) != 0)
        return;
    std::ofstream(sealOf(path)) << sealText(partial.file, identity, thisBoot()) << '\n';
    sealForGoodAfter(writebackDelay, partial.file, sealOf(path), identity);
}

} // namespace wakeline
