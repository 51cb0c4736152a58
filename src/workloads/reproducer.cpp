#include "workloads/reproducer.hpp"

#include <fmt/ranges.h>

#include <array>
#include <filesystem>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "results/protocol.hpp"
#include "toolkit/vendor_libraries.hpp"
#include "util/text.hpp"
#include "workloads/built_in.hpp"

namespace gpuqual {
namespace {

constexpr std::string_view frame = R"cu({marker}{id}
// It makes the same library calls as that case, checks the result without the library, and prints the versions.
//
//   nvcc -arch=native -o {program} {source}{link_flags} && {program}
//
// Exit status: 0 PASS; 1 FAIL, because a result was wrong or a call failed; 2 there is no usable GPU.
{includes}
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(...) exit_unless_zero(static_cast<int>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
void exit_unless_zero(int status, const char* call, int line) {{
  if (status == 0) return;
  std::printf("line %d: %s returned %d\nFAIL\n", line, call, status);
  std::exit(1);
}}
{helpers}{declarations}
bool run_case() {{
{body}
}}

template <class GetProperty>
void print_version(const char* name, GetProperty get) {{
  int part[3] = {{}};
  for (const auto type : {{MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}}) CHECK(get(type, &part[type]));
  std::printf("%s %d.%d.%d\n", name, part[0], part[1], part[2]);
}}

int main() {{
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // so that a crash loses no output
  cudaDeviceProp gpu;
  if (const cudaError_t error = cudaGetDeviceProperties(&gpu, 0)) {{
    std::printf("There is no usable GPU: %s\n", cudaGetErrorString(error));
    return 2;
  }}
  std::printf("{id}\n%s, compute capability %d.%d\n", gpu.name, gpu.major, gpu.minor);
  char line[256];
  std::FILE* file = std::fopen("/proc/driver/nvidia/version", "r");
  if (file && std::fgets(line, sizeof line, file)) std::printf("%s", line);
  int driver = 0, runtime = 0;
  CHECK(cudaDriverGetVersion(&driver));
  CHECK(cudaRuntimeGetVersion(&runtime));
  std::printf("CUDA driver %d.%d, runtime %d.%d\n", driver / 1000, driver % 1000 / 10, runtime / 1000, runtime % 1000 / 10);
{versions}  const bool right = run_case();
  CHECK(cudaDeviceSynchronize());
  std::puts(right ? "PASS" : "FAIL");
  return right ? 0 : 1;
}}
)cu";

/// Each helper's name and definition. A helper may call only those before it.
constexpr auto helpers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"device_array", R"cu(
// Returns GPU memory with every bit set, which is NaN in every floating-point type.
template <class T>
T* device_array(std::size_t count) {
  void* memory = nullptr;
  CHECK(cudaMalloc(&memory, count * sizeof(T)));
  if (count > 0) CHECK(cudaMemset(memory, 0xff, count * sizeof(T)));
  CHECK(cudaDeviceSynchronize());
  return static_cast<T*>(memory);
}
)cu"},
    {"upload", R"cu(
template <class T>
T* upload(const std::vector<T>& values) {
  T* copy = device_array<T>(values.size());
  CHECK(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  return copy;
}
)cu"},
    {"download", R"cu(
template <class T>
std::vector<T> download(const T* values, std::size_t count) {
  std::vector<T> copy(count);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}
)cu"},
    {"random_bits", R"cu(
// Returns word `index` of the SplitMix64 sequence that starts at `seed`.
__host__ __device__ inline std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15u;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
  return bits ^ (bits >> 31);
}
)cu"},
});

std::string helpers_used_by(const std::string& code) {
  std::string used;
  for (const auto& [name, definition] : std::views::reverse(helpers)) {
    if ((used + code).find(name) != std::string::npos) used.insert(0, definition);
  }
  return used;
}

/// Returns the header that declares a library's GetProperty function.
std::string header_of(const std::string& library) {
  if (library == "cublas") return "cublas_v2.h";
  return library == "cusolver" ? "cusolverDn.h" : library + ".h";
}

std::string without_outer_newlines(std::string_view text) {
  while (text.starts_with('\n')) text.remove_prefix(1);
  while (text.ends_with('\n')) text.remove_suffix(1);
  return std::string(text);
}

const BuiltInFamily& family_with_reproducers(const CaseId& id) {
  std::vector<std::string_view> names;
  for (const auto& family : built_in_families()) {
    if (family.repro_parts == nullptr) continue;
    if (family.name == id.family()) return family;
    names.push_back(family.name);
  }
  id.refuse(fmt::format("only the cases of these families have reproducers: {}", fmt::join(names, ", ")));
}

}  // namespace

std::string reproducer_text(const std::string& id, const ReproParts& parts, const std::string& file_name) {
  std::set<std::string> headers(parts.headers.begin(), parts.headers.end());
  headers.emplace("cuda_runtime.h");
  std::string link_flags;
  std::string versions;
  for (const auto& library : parts.libraries) {
    const auto* row = find_nvidia_library(library);
    headers.insert(header_of(library));
    link_flags += " -l" + library;
    versions +=
        fmt::format("  print_version(\"{}\", {}GetProperty);\n", row != nullptr ? row->title : library, library);
  }
  std::string includes;
  for (const auto& header : headers) includes += fmt::format("#include <{}>\n", header);
  const auto declarations = without_outer_newlines(parts.declarations);
  // The "./" keeps nvcc from reading a name that starts with a dash as an option.
  const auto source = std::filesystem::path(".") / file_name;
  return fmt::format(frame, fmt::arg("marker", reproducer_marker), fmt::arg("id", id),
                     fmt::arg("program", shell_quote(std::filesystem::path(source).replace_extension().native())),
                     fmt::arg("source", shell_quote(source.native())), fmt::arg("link_flags", link_flags),
                     fmt::arg("includes", includes), fmt::arg("helpers", helpers_used_by(declarations + parts.body)),
                     fmt::arg("declarations", declarations.empty() ? "" : '\n' + declarations + '\n'),
                     fmt::arg("body", without_outer_newlines(parts.body)), fmt::arg("versions", versions));
}

std::string reproducer_of(const Registry& registry, const std::string& id, const std::string& file_name) {
  const CaseId given(id);
  const auto& family = family_with_reproducers(given);
  const auto description = registry.make(id).description;
  CaseId canonical(description.id);
  if (!description.on_gpu)
    canonical.refuse("this case runs on the CPU, and calls no NVIDIA library. Remove its impl=.");
  if (!description.unsupported.empty()) {
    canonical.refuse("the library does not support this case, so there is no fault to report: " +
                     description.unsupported);
  }
  return reproducer_text(description.id, family.repro_parts(canonical), file_name);
}

}  // namespace gpuqual
