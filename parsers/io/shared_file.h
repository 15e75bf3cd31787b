#pragma once

#include "parsers/io/input_file.h"

namespace wakeline {

/// Lets several sources read one file, which may be a pipe or take long to unpack.
class SharedFile final : public InputFile {
public:
    explicit SharedFile(std::shared_ptr<const InputFile> file)
        : InputFile(file->path(), file->scratch()), file_(std::move(file)) {}

    [[nodiscard]] std::uint64_t size() const override { return file_->size(); }
    [[nodiscard]] std::uint64_t packedSize() const override { return file_->packedSize(); }
    [[nodiscard]] bool isMember() const override { return file_->isMember(); }
    std::size_t readInto(std::uint64_t offset, std::span<char> out) const override {
        return file_->readInto(offset, out);
    }

private:
    std::shared_ptr<const InputFile> file_;
};

} // namespace wakeline
