#include "learned/codebook_source.h"

#include "learned/stretches.h"

namespace amble {

namespace {

// The tree is the largest part of the model, so it holds only some frames, and none of their mirror images.
constexpr float kSecondsBetweenEntries = 0.05f;
// An entry may cost this many times what has to be beaten, and still have a frame near it that wins.
constexpr float kRefinedGain = 2;

// A bin's mirror images follow its other poses.
Span<Bin> without_images(Span<Bin> bins, int frames, Arena& arena) {
    Span<Bin> plain{arena.array<Bin>(bins.size).data, 0};
    if (arena.failed()) return {};
    for (Bin bin : bins) {
        bin.poses.size =
            static_cast<size_t>(std::lower_bound(bin.poses.begin(), bin.poses.end(), frames) - bin.poses.data);
        if (!bin.poses.empty()) plain[plain.size++] = bin;
    }
    return plain;
}

}  // namespace

amble_status CodebookSource::load(Container& file) {
    Model& model = extended_;
    AMBLE_TRY(decompressor_.load(file, model));
    AMBLE_TRY(codebook_.load(file, model.clips, decompressor_.state_floats(), model.vector_path));
    AMBLE_TRY(add_stretches(file, codebook_, model));
    spacing_ = std::max(static_cast<int>(std::lround(kSecondsBetweenEntries * model.clips.rate)), 1);
    AMBLE_TRY(make_bins(model.clips, model.tags, spacing_, model.arena, model.bins, file.error()));
    const Span<Bin> entries = without_images(model.bins, model.clips.frames, model.arena);
    if (model.arena.failed()) return out_of_memory(file.error());
    return build_tree(model.features, entries, model.vector_path, model.arena, model.tree, file.error());
}

// Slides from an entry to the best frame near it, among those that the search could return.
void CodebookSource::refine(int entry, Search& search) const {
    const Clips& clips = model_.clips;
    const int side = entry < clips.frames ? 0 : clips.frames;
    const int clip = clips.clip_of(entry - side);
    int best = entry;
    float least = model_.features.cost(entry, search.query);
    const auto improves = [&](int pose) {
        if (pose - side < clips.starts[clip] || pose - side >= clips.starts[clip + 1] ||
            clips.pose_flags[pose - side] != clips.pose_flags[entry - side] ||
            model_.tags.group_of(pose) != model_.tags.group_of(entry) || search.skips(pose))
            return false;
        const float cost = model_.features.cost(pose, search.query);
        if (cost >= least) return false;
        best = pose;
        least = cost;
        return true;
    };
    const int way = improves(entry + 1) ? 1 : -1;
    while (std::abs(best - entry) < spacing_ && improves(best + way)) {
    }
    if (least >= search.cost) return;
    search.pose = best;
    search.cost = least;
}

void CodebookSource::search_side(bool mirrored, Search& search) const {
    const Features& features = model_.features;
    float image[kMostFeatures];
    Search rough = search;
    rough.pose = -1;
    rough.cost = std::min(search.cost, FLT_MAX / (2 * kRefinedGain)) * kRefinedGain;
    if (mirrored) {
        for (int dim = 0; dim < features.dims; ++dim) image[dim] = features.mirrored(dim, search.query);
        rough.query = image;
        rough.image_clips = &model_.clips;
        rough.image_tags = &model_.tags;
    }
    DatabaseSource::find_best(rough);
    search.poses_in_bins = rough.poses_in_bins;
    search.boxes_tested = rough.boxes_tested;
    search.poses_tested = rough.poses_tested;
    if (rough.pose >= 0) refine(rough.pose + (mirrored ? model_.clips.frames : 0), search);
}

void CodebookSource::find_best(Search& search) const {
    search_side(false, search);
    if (model_.clips.mirrored) search_side(true, search);
}

void CodebookSource::advance(Span<AdvanceJob> jobs, void* scratch) const {
    DatabaseSource::advance(jobs, scratch);
    for (const AdvanceJob& job : jobs) codebook_.prefetch_keys(job.cursor.head->clip, job.cursor.head->frame);
}

void CodebookSource::sample(Span<SampleJob> jobs, void* scratch) const {
    decompressor_.sample(jobs, static_cast<float*>(scratch), [&](const Cursor& cursor, float* state) {
        codebook_.state_at(cursor.head->clip, cursor.head->frame, decompressor_.state_floats(), state);
    });
}

}  // namespace amble
