#pragma once

#include "model/features.h"
#include "search/bins.h"

namespace amble {

// The mean of the binned poses' weighted features, and an orthonormal basis of falling variance.
// `axes[dim * stride + axis]` is one component of one axis. False if memory ran out.
bool find_principal_axes(const Features& features, Span<Bin> bins, const amble_allocator& allocator, float* mean,
                         float* axes, int stride);

}  // namespace amble
