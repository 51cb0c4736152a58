#include "workloads/common/reference/openblas.hpp"

// OpenBLAS declares this in its cblas.h, for which another BLAS's header of that name may stand in.
extern "C" void openblas_set_num_threads(int threads);

namespace gpuqual {

void make_openblas_serial() { openblas_set_num_threads(1); }

}  // namespace gpuqual
