// Motion matching as it was first done: search the stored features, and play the stored poses.
#pragma once

#include "base/scramble.h"
#include "model/pose_source.h"

namespace amble {

class DatabaseSource : public PoseSource {
public:
    explicit DatabaseSource(const Model& model) : model_(model) {}

    int memory_floats() const override { return 0; }
    size_t scratch_bytes() const override { return 0; }
    uint8_t kinds_in(int group) const override;
    amble_status accept(const TagChoice&, amble_error*) const override { return AMBLE_OK; }
    void start_at_random(const Cursor& cursor, const TagChoice& tags, uint64_t seed, void* scratch) const override;
    void match(Span<MatchJob> jobs, void* scratch) const override;
    Outlook look_ahead(const Cursor& cursor, float seconds) const override;
    void advance(Span<AdvanceJob> jobs, void* scratch) const override;
    void sample(Span<SampleJob> jobs, void* scratch) const override;
    void features(const Cursor& cursor, float* features) const override;

protected:
    virtual void find_best(Search& search) const { model_.tree.search(model_.tree, search); }

    const Model& model_;

private:
    void match_one(MatchJob& job) const;
    bool may_go_on(const MatchJob& job, int pose) const;
    bool is_near(const Playhead& head, int pose) const;
    bool plays_on(const Playhead& head, double until) const;
};

}  // namespace amble
