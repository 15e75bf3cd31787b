#pragma once

#include "parsers/ftrace/event_format.h"

// The kernel's ways of printing bytes: dumps, bitmaps, addresses and ids.

namespace wakeline::ftrace {

void appendHexBytes(std::string_view bytes, std::string_view separator, std::string& out);

/// `00000000,00000f0b`. A bitmap is an array of the kernel's longs.
void appendBitmapWords(std::string_view bitmap, std::size_t bits, Abi abi, std::string& out);
/// `0-1,3,8-11`.
void appendBitmapList(std::string_view bitmap, std::size_t bits, Abi abi, std::string& out);

/// What %p with `extension` prints when it points at `bytes`. Returns false for an extension that needs more
/// than the record holds. `width` is the count of bytes or bits that some forms take.
bool appendPointee(std::string_view extension, int width, std::string_view bytes, Abi abi, std::string& out);

} // namespace wakeline::ftrace
