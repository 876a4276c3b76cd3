// Lets amble's Python half measure a network as it will really run. These are not in amble.h, and may change.
#include "base/loading.h"
#include "network/network.h"

struct amble_private_network {
    explicit amble_private_network(const amble_allocator& allocator) : arena(allocator) {}
    amble::Arena arena;
    amble::Network network;
};

extern "C" {

AMBLE_API amble_status amble_private_network_load(const void* data, size_t size, const amble_load_options* options,
                                                  amble_private_network** result, amble_error* error) {
    amble::LoadSettings settings{};
    AMBLE_TRY(amble::read_load_options(options, settings, error));
    return amble::build_handle(settings.allocator, result, error, [&](amble_private_network& handle) {
        amble::Container file(handle.arena, error);
        AMBLE_TRY(file.open(data, size, "network", 1));
        return handle.network.load(file, "network", settings.vector_path);
    });
}

AMBLE_API void amble_private_network_destroy(amble_private_network* handle) { amble::destroy_handle(handle); }

// Runs `count` rows, `batch` of them to a call.
AMBLE_API amble_status amble_private_network_run(const amble_private_network* handle, const float* input, float* output,
                                                 size_t count, int32_t batch, amble_error* error) {
    const amble::Network& network = handle->network;
    amble::Arena arena(handle->arena.allocator());
    const amble::Span<float> scratch = arena.array<float>(network.scratch_floats(batch));
    if (arena.failed()) return amble::out_of_memory(error);
    for (size_t done = 0; done < count; done += batch) {
        const int rows = static_cast<int>(std::min<size_t>(batch, count - done));
        network.run(input + done * network.inputs(), output + done * network.outputs(), rows, scratch.data);
    }
    return AMBLE_OK;
}
}
