#pragma once

#include "parsers/io/input_file.h"

#include <algorithm>

namespace wakeline {

/// A file as if it were cut after so many bytes.
class FileHead final : public InputFile {
public:
    FileHead(std::unique_ptr<InputFile> whole, std::uint64_t bytes)
        : InputFile(whole->path()), whole_(std::move(whole)), size_(std::min(bytes, whole_->size())) {}

    [[nodiscard]] std::uint64_t size() const override { return size_; }
    [[nodiscard]] bool isMember() const override { return whole_->isMember(); }
    std::size_t readInto(std::uint64_t offset, std::span<char> out) const override {
        const std::uint64_t left = size_ - std::min(offset, size_);
        return whole_->readInto(offset, out.first(std::min<std::uint64_t>(out.size(), left)));
    }

private:
    std::unique_ptr<InputFile> whole_;
    std::uint64_t size_;
};

} // namespace wakeline
