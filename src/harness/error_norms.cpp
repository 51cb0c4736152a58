#include "harness/error_norms.hpp"

#include <algorithm>
#include <mutex>

#include "util/host_block.hpp"
#include "util/parallel.hpp"

namespace gpuqual {

template <class Real>
void for_each_chunk(const Buffer& output, const Rows& rows, const std::function<void(const Chunk<Real>&)>& visit) {
  const auto scalars = rows.scalars();
  const auto chunk = std::min<std::uint64_t>(scalars, comparison_chunk_bytes / sizeof(Real));
  // A chunk that starts inside a row can span one more stretch of padding than the first does.
  const auto most_padded = rows.offset(chunk) + rows.pitch - rows.length;
  const auto staging = allocate_host_block(most_padded * sizeof(Real));
  for (std::uint64_t first = 0; first < scalars; first += chunk) {
    const auto end = std::min(first + chunk, scalars);
    const auto start = rows.offset(first);
    const auto stop = rows.offset(end - 1) + 1;
    output.read(start * sizeof(Real), {staging.get(), (stop - start) * sizeof(Real)});
    visit({.first = first, .end = end, .rows = rows, .first_offset = start, .values = block_as<Real>(staging)});
  }
}

template <class Real, class Exact>
ErrorNorms measure_error(const Buffer& output, const Rows& output_rows, const Exact* reference,
                         const Rows& reference_rows) {
  ErrorSums total;
  std::mutex merging;
  for_each_chunk<Real>(output, output_rows, [&](const Chunk<Real>& chunk) {
    parallel_for(chunk.end - chunk.first, [&](std::uint64_t begin, std::uint64_t end) {
      ErrorSums part;
      for (auto index = chunk.first + begin; index < chunk.first + end; ++index) {
        const Exact expected = reference[reference_rows.offset(index)];
        const Exact found = chunk.at(index);
        part.add(index, static_cast<double>(found - expected), static_cast<double>(expected));
      }
      const std::scoped_lock lock(merging);
      total.merge(part);
    });
  });
  return total.norms(output_rows.scalars());
}

template void for_each_chunk<float>(const Buffer&, const Rows&, const std::function<void(const Chunk<float>&)>&);
template void for_each_chunk<double>(const Buffer&, const Rows&, const std::function<void(const Chunk<double>&)>&);
template ErrorNorms measure_error<float>(const Buffer&, const Rows&, const double*, const Rows&);
template ErrorNorms measure_error<double>(const Buffer&, const Rows&, const double*, const Rows&);
template ErrorNorms measure_error<double>(const Buffer&, const Rows&, const long double*, const Rows&);

}  // namespace gpuqual
