// The two searches that keep poses in their stored order: brute force, and the layered boxes of Motion Symphony,
// which bound each 64 and each 16 consecutive poses.
#pragma once

#include "model/features.h"
#include "search/bins.h"

namespace amble {

struct Scan {
    static constexpr int kInnerPerOuter = 4;

    const Features* features;
    Span<Bin> bins;
    // For each bin, its first block of 16 poses. Every bin starts a new vector of outer boxes.
    Span<size_t> first_blocks, first_outer_vectors;
    // One packed array: for each block and dimension, 16 poses. A block with fewer repeats its last.
    Span<float> poses;
    // For each block, a lower and then an upper corner, each padded to whole vectors.
    Span<float> inner_boxes;
    // For each 16 outer boxes and dimension, 16 lower and then 16 upper bounds.
    Span<float> outer_boxes;

    void (*search)(const Scan&, Search&, bool layered);
};

amble_status build_scan(const Features& features, Span<Bin> bins, int vector_path, Arena& arena, Scan& scan,
                        amble_error* error);

}  // namespace amble
