// Motion matching over a codebook: the search picks a real state, and the decompressor makes its pose.
#pragma once

#include "learned/codebook.h"
#include "learned/decompressor.h"
#include "model/database_source.h"

namespace amble {

// The playhead moves through the codebook's stretches as it does through a database's clips, so tags, gaits, idles
// and events keep their rules.
class CodebookSource : public DatabaseSource {
public:
    explicit CodebookSource(Model& model) : DatabaseSource(model), extended_(model) {}
    // Adds the stretches to the model's clips, tags and gaits, and builds its search tree.
    amble_status load(Container& file);

    size_t scratch_bytes() const override { return decompressor_.scratch_floats() * sizeof(float); }
    void advance(Span<AdvanceJob> jobs, void* scratch) const override;
    void sample(Span<SampleJob> jobs, void* scratch) const override;

private:
    void find_best(Search& search) const override;
    void search_side(bool mirrored, Search& search) const;
    void refine(int entry, Search& search) const;

    Model& extended_;
    Decompressor decompressor_;
    Codebook codebook_;
    // Frames between the poses that the tree holds.
    int spacing_ = 1;
};

}  // namespace amble
