#include "search/tree.h"
#include "simd/pairs.h"

namespace amble {

namespace {

// A query on the tree's grid, and the poses that may yet turn out to be the best.
struct GridSearch {
    static constexpr int kMostCandidates = 16;
    struct Candidate {
        int pose;
        uint32_t distance;
    };

    const Tree& tree;
    Search& search;
    int16_t query[kMostFeatures];
    // A query far outside the poses uses a grid that is coarser by this many bits.
    int shift = 0;
    float steps_per_unit;
    // The most by which a distance on the grid can differ from the true one.
    float slack;
    // No pose at this squared distance on the grid, or farther, can be the best.
    uint32_t bound = INT32_MAX;
    Candidate candidates[kMostCandidates];
    int candidate_count = 0;

    GridSearch(const Tree& searched, Search& asked) : tree(searched), search(asked) {
        float exact[kMostFeatures], radius = 0, moved = 0;
        tree.to_axes(tree, search.query, exact);
        for (int dim = 0; dim < tree.features->dims; ++dim) radius += square(exact[dim]);
        radius = std::sqrt(radius);
        steps_per_unit = tree.steps_per_unit;
        for (; radius * steps_per_unit > Tree::kQueryRadius; steps_per_unit /= 2) shift = std::min(shift + 1, 15);
        for (int dim = 0; dim < 2 * tree.pairs; ++dim) {
            const float steps = exact[dim] * steps_per_unit;
            query[dim] = static_cast<int16_t>(steps + std::copysign(0.5f, steps));
            moved += square(steps - static_cast<float>(query[dim]));
        }
        constexpr float float_error = 0.1f;
        const float shifted_out = shift ? std::sqrt(static_cast<float>(2 * tree.pairs)) : 0;
        slack = std::sqrt(moved) + tree.rounding + shifted_out + float_error;
        tighten(std::sqrt(search.cost) * steps_per_unit + slack);
    }

    void tighten(float distance) {
        if (distance < 46000) bound = std::min(bound, static_cast<uint32_t>(square(distance)) + 1);
    }

    void consider(int pose, uint32_t distance) {
        if (distance >= bound || search.skips(pose)) return;
        tighten(std::sqrt(static_cast<float>(distance)) + 2 * slack);
        if (!tree.features->codebook) prefetch(tree.features->row_of(pose));
        if (candidate_count == kMostCandidates) settle();
        candidates[candidate_count++] = {pose, distance};
    }

    void settle() {
        for (int index = 0; index < candidate_count; ++index) {
            if (candidates[index].distance >= bound) continue;
            const float cost = tree.features->cost(candidates[index].pose, search.query);
            // A pose often ties with its mirror image, and the order of visits differs between standard libraries.
            if (cost > search.cost || (cost == search.cost && candidates[index].pose > search.pose)) continue;
            search.cost = cost;
            search.pose = candidates[index].pose;
        }
        candidate_count = 0;
    }
};

// After so many, the bound has nearly settled, and the order of the leaves hardly matters.
constexpr int kOrderedPoses = 2 * kLanes;

// A box's key is its distance with the low bits replaced by 15 minus its lane, so one minimum finds both.
constexpr uint32_t kLaneNumbers[kLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

}  // namespace

}  // namespace amble

#define AMBLE_KERNEL "search/tree_kernel.inl"
#include "simd/each_target.h"

namespace amble {

// A Morton code of the leading principal axes.
uint32_t locality_key(const Tree& tree, const float* query) {
    constexpr int axes = 8;
    constexpr int bits = 4;
    constexpr float cells_per_radius = 16;
    float along[kMostFeatures];
    tree.to_axes(tree, query, along);
    const float per_unit = tree.steps_per_unit * (cells_per_radius / Tree::kPoseRadius);
    uint32_t key = 0;
    for (int axis = 0; axis < axes; ++axis) {
        const auto cell =
            static_cast<uint32_t>(std::clamp(along[axis] * per_unit + (1 << bits) / 2.0f, 0.0f, (1 << bits) - 1.0f));
        for (int bit = 0; bit < bits; ++bit) key |= (cell >> bit & 1) << (bit * axes + axes - 1 - axis);
    }
    return key;
}

void choose_tree_kernels(int vector_path, Tree& tree) {
    tree.to_axes = AMBLE_FOR_PATH(vector_path, to_principal_axes);
    tree.search = AMBLE_FOR_PATH(vector_path, search_tree);
}

}  // namespace amble
