#define CC_LANE_WIDTH 1
#include "geometry/drop_kernel.h"
#include "geometry/kernels.h"
#include "geometry/set_up_kernel.h"
#include "geometry/sieve_kernel.h"
#include "geometry/tree_kernel.h"

const cc_kernels cc_portable_kernels = {CC_LANE_WIDTH, drop_on_batch, outline_lot, sift_within,
                                        sift_high,     set_up_batch,  walk_tree};
