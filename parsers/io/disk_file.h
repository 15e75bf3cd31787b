#pragma once

#include "model/base/job.h"
#include "parsers/io/input_file.h"

namespace wakeline {

class ChangeWatch;

/// A regular file. It is read, not mapped: a mapped file that someone truncates kills the process.
class DiskFile final : public InputFile {
public:
    /// Throws Error with the cause, but without the path.
    explicit DiskFile(const std::string& path, std::shared_ptr<SlabStore> scratch = nullptr);
    ~DiskFile() override;

    [[nodiscard]] std::uint64_t size() const override { return size_; }
    std::size_t readInto(std::uint64_t offset, std::span<char> out) const override;

private:
    int descriptor_;
    std::uint64_t size_ = 0;
    std::unique_ptr<ChangeWatch> watch_;
};

/// A regular file as it is. A pipe, or standard input as `-`, is read to its end and spooled.
std::unique_ptr<InputFile> openInput(const std::string& path, const Job& job,
                                     const std::shared_ptr<SlabStore>& scratch = nullptr);

} // namespace wakeline
