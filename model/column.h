#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace wakeline {

/// Memory for big arrays. Small blocks come from the heap; large ones are mapped, so that growing moves page
/// tables and copies nothing, and capacity that is never written costs nothing.
namespace memory {
/// Like realloc(), but throws. `oldBytes` must be what the block was last sized to.
void* resize(void* block, std::size_t oldBytes, std::size_t newBytes);
void release(void* block, std::size_t bytes);
} // namespace memory

/// An append-only array of plain values that grows without the copies of std::vector.
template <typename T>
class Column {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Column() = default;
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    Column(Column&& other) noexcept { swap(other); }
    Column& operator=(Column&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Column() { memory::release(data_, capacity_ * sizeof(T)); }

    void append(const T& value) {
        if (size_ == capacity_) [[unlikely]]
            setCapacity(capacity_ == 0 ? firstCapacity : capacity_ * 2);
        data_[size_++] = value;
    }
    void removeLast() { --size_; }
    /// Sets the size and frees what is beyond it. New elements are not initialised.
    void resizeExactly(std::size_t size) {
        setCapacity(size);
        size_ = size;
    }
    void trim() { setCapacity(size_); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const T& operator[](std::size_t index) const { return data_[index]; }
    [[nodiscard]] T& operator[](std::size_t index) { return data_[index]; }
    [[nodiscard]] const T& back() const { return data_[size_ - 1]; }
    [[nodiscard]] T& back() { return data_[size_ - 1]; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }

private:
    static constexpr std::size_t firstCapacity = 8;

    void setCapacity(std::size_t capacity) {
        if (capacity == capacity_)
            return;
        data_ = static_cast<T*>(memory::resize(data_, capacity_ * sizeof(T), capacity * sizeof(T)));
        capacity_ = capacity;
    }
    void swap(Column& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace wakeline
