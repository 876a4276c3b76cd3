#include "base/checksum.h"
#include "play/crowd.h"

namespace amble {

namespace {

struct SnapshotHeader {
    uint32_t model_checksum, state_checksum;
    int32_t selection_only;
};

}  // namespace

}  // namespace amble

size_t amble_crowd_snapshot_size(const amble_crowd* crowd) {
    return crowd ? sizeof(amble::SnapshotHeader) + crowd->member_bytes : 0;
}

amble_status amble_crowd_snapshot(const amble_crowd* crowd, int32_t member, void* snapshot, size_t bytes,
                                  amble_error* error) {
    using namespace amble;
    AMBLE_TRY(check_member(crowd, member, error));
    if (!snapshot || bytes < amble_crowd_snapshot_size(crowd)) {
        return fail(error, AMBLE_BAD_ARGUMENT, "A snapshot needs a buffer of amble_crowd_snapshot_size bytes.");
    }
    const SnapshotHeader header{crowd->model->checksum, crc32(crowd->block(member), crowd->member_bytes),
                                crowd->settings.selection_only != 0};
    std::memcpy(snapshot, &header, sizeof header);
    std::memcpy(static_cast<char*>(snapshot) + sizeof header, crowd->block(member), crowd->member_bytes);
    return AMBLE_OK;
}

amble_status amble_crowd_restore(amble_crowd* crowd, int32_t member, const void* snapshot, size_t bytes,
                                 amble_error* error) {
    using namespace amble;
    AMBLE_TRY(check_member(crowd, member, error));
    SnapshotHeader header{};
    if (!snapshot || bytes < sizeof header) return fail(error, AMBLE_BAD_ARGUMENT, "This is not a snapshot.");
    std::memcpy(&header, snapshot, sizeof header);
    if (header.model_checksum != crowd->model->checksum) {
        return fail(error, AMBLE_BAD_ARGUMENT,
                    "This snapshot is of another model. Restore it into a character of that model.");
    }
    const char* state = static_cast<const char*>(snapshot) + sizeof header;
    if (bytes < amble_crowd_snapshot_size(crowd) || crc32(state, crowd->member_bytes) != header.state_checksum) {
        return fail(error, AMBLE_BAD_ARGUMENT, "This snapshot is damaged, or from another build of amble.");
    }
    if (!header.selection_only != !crowd->settings.selection_only) {
        return fail(error, AMBLE_BAD_ARGUMENT, "This snapshot was taken with another setting of selection_only.");
    }
    std::memcpy(crowd->block(member), state, crowd->member_bytes);
    return AMBLE_OK;
}
