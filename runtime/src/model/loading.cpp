#include "base/loading.h"

#include "anim/roles.h"
#include "learned/codebook_source.h"
#include "learned/projected_source.h"
#include "learned/searched_sources.h"
#include "model/database_source.h"
#include "model/model.h"

namespace amble {

namespace {

constexpr int kModelVersion = 1;

template <class Learned>
amble_status load_learned(Container& file, Model& model) {
    Learned* source = model.arena.make<Learned>(model);
    model.source = source;
    return source ? source->load(file) : out_of_memory(file.error());
}

amble_status load_database(Container& file, Model& model) {
    if (file.has("stepper.layers")) {
        AMBLE_TRY(load_learned<SteppedSource>(file, model));
    } else if (file.has("decompressor.layers")) {
        AMBLE_TRY(load_learned<DecompressedSource>(file, model));
    } else {
        model.source = model.arena.make<DatabaseSource>(model);
        if (!model.source) return out_of_memory(file.error());
    }
    AMBLE_TRY(find_gaits(model.clips, model.tags, model.skeleton.size, file, model.gaits));
    AMBLE_TRY(make_bins(model.clips, model.tags, 1, model.arena, model.bins, file.error()));
    return build_tree(model.features, model.bins, model.vector_path, model.arena, model.tree, file.error());
}

amble_status load_source(Container& file, Model& model) {
    model.has_database = !file.has("codebook.keys") && !file.has("projector.layers");
    if (model.has_database) return load_database(file, model);
    if (file.has("codebook.keys")) return load_learned<CodebookSource>(file, model);
    AMBLE_TRY(load_learned<ProjectedSource>(file, model));
    return load_gaits(model.tags, model.skeleton.size, file, model.gaits);
}

amble_status load_model(const void* data, size_t bytes, Model& model, amble_error* error) {
    Container file(model.arena, error);
    AMBLE_TRY(file.open(
        data, bytes, "model", kModelVersion,
        {"decompressor", "stepper", "projector", "codebook", "terrain", "contacts", "partner", "loose_feet"}));
    model.checksum = file.checksum();
    AMBLE_TRY(load_skeleton(file, model.skeleton));
    model.skeleton.vector_path = model.vector_path;
    AMBLE_TRY(load_roles(file, model.skeleton));
    AMBLE_TRY(load_clips(file, model.skeleton, model.clips));
    AMBLE_TRY(load_features(file, model.clips.frames, model.skeleton.legs.count(), model.features));
    AMBLE_TRY(load_tags(file, model.clips.frames, model.tags));
    AMBLE_TRY(load_contact_takes(file, model));
    AMBLE_TRY(load_jump_clips(file, model.tags, model.clips, model.jump));
    return load_source(file, model);
}

}  // namespace

}  // namespace amble

amble_status amble_model_load(const void* data, size_t bytes, const amble_load_options* options, amble_model** model,
                              amble_error* error) {
    amble::LoadSettings settings{};
    AMBLE_TRY(amble::read_load_options(options, settings, error));
    return amble::build_handle(settings.allocator, model, error, [&](amble_model& loaded) {
        loaded.vector_path = settings.vector_path;
        return amble::load_model(data, bytes, loaded, error);
    });
}

void amble_model_destroy(amble_model* model) { amble::destroy_handle(model); }
