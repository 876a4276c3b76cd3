#include "base/checksum.h"

#include <cstring>

namespace amble {

namespace {

struct CrcTables {
    uint32_t entries[8][256];
};

constexpr CrcTables make_crc_tables() {
    CrcTables tables{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320u : 0u);
        tables.entries[0][byte] = crc;
    }
    for (int table = 1; table < 8; ++table) {
        for (int byte = 0; byte < 256; ++byte) {
            const uint32_t before = tables.entries[table - 1][byte];
            tables.entries[table][byte] = (before >> 8) ^ tables.entries[0][before & 0xFF];
        }
    }
    return tables;
}

constexpr CrcTables kCrcTables = make_crc_tables();

}  // namespace

uint32_t crc32(const void* data, size_t size, uint32_t crc) {
    const auto* bytes = static_cast<const uint8_t*>(data);
    crc = ~crc;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint64_t word;
        std::memcpy(&word, bytes, 8);
        word ^= crc;
        crc = 0;
        for (int byte = 0; byte < 8; ++byte) crc ^= kCrcTables.entries[7 - byte][(word >> (8 * byte)) & 0xFF];
    }
    for (; size > 0; --size) crc = (crc >> 8) ^ kCrcTables.entries[0][(crc ^ *bytes++) & 0xFF];
    return ~crc;
}

}  // namespace amble
