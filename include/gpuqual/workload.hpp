#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "gpuqual/buffer.hpp"
#include "gpuqual/case_id.hpp"
#include "gpuqual/description.hpp"
#include "gpuqual/errors.hpp"
#include "gpuqual/random.hpp"
#include "gpuqual/verification.hpp"

struct CUstream_st;

namespace gpuqual {

/// The same type as `cudaStream_t`. Null for a case that runs on the host.
using Stream = CUstream_st*;

struct Plan {
  std::optional<std::uint64_t> reported_bytes;  ///< The device work area that the library says it needs.
};

/// One piece of work. The harness calls
///
///     describe, allocate, { plan, { fill, launch, verify }..., release }...
///
/// and does the seeding, poisoning, synchronising, timing and metering between the calls. After an exception it only
/// destroys the case, so whatever `plan` makes needs an owner.
class Case {
 public:
  virtual ~Case() = default;

  /// Like the constructor, this is quick and does not use CUDA.
  [[nodiscard]] virtual Description describe() const = 0;
  virtual void allocate(Buffers& buffers) = 0;
  /// Prepares what launches share. May overwrite the buffers. The first call may add scratch buffers whose size only a
  /// plan can tell.
  virtual Plan plan(Stream /*stream*/) { return {}; }
  /// Writes every input, from `seed` alone.
  virtual void fill(Seed seed, Stream stream) = 0;
  /// The work that is timed. On the GPU it only enqueues, unless the description says `host_driven`.
  virtual void launch(Stream stream) = 0;
  /// Judges the output of the launch that followed `fill(seed)`.
  virtual Verification verify(Seed seed, Stream stream) = 0;
  /// Undoes `plan`.
  virtual void release() {}
};

/// A case that also derives from this promises that all its buffers are on the device, and that `fill` and `launch`
/// touch them only in the order of their stream. The harness then waits for the GPU less often, which matters to
/// thousands of small cases in parallel workers.
struct StreamOrdered {};

/// Reads an id of one family, and makes its case.
using Workload = std::function<std::unique_ptr<Case>(CaseId&)>;

class Families {
 public:
  virtual ~Families() = default;

  /// The name of a plugin's family has a dot in it, as in "acme.blur".
  virtual void add(const std::string& name, Workload workload) = 0;
};

inline constexpr int plugin_interface_version = 1;

}  // namespace gpuqual

/// A plugin defines both. The first returns `gpuqual::plugin_interface_version`.
extern "C" [[gnu::visibility("default")]] int gpuqual_plugin_version();
extern "C" [[gnu::visibility("default")]] void gpuqual_plugin_register(gpuqual::Families& families);
