#pragma once

#include <cstddef>
#include <cstdint>

namespace amble {

// zlib's CRC-32, continued from `crc`.
uint32_t crc32(const void* data, size_t size, uint32_t crc = 0);

}  // namespace amble
