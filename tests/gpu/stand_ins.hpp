#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

namespace gpuqual::test {

/// Copies stub libraries, with names like "cufft.so.40", into a directory. No real library has their major versions.
inline void install(const std::filesystem::path& directory, std::initializer_list<std::string> libraries) {
  std::filesystem::create_directories(directory);
  for (const auto& library : libraries) {
    std::filesystem::copy_file(GPUQUAL_STAND_INS "/lib" + library, directory / ("lib" + library));
  }
}

inline void install_toolkit(const std::filesystem::path& directory) {
  install(directory, {"cufft.so.40", "cublas.so.41", "cublasLt.so.41", "cusolver.so.40", "cusparse.so.40",
                      "nvJitLink.so.41", "nvrtc.so.41"});
}

}  // namespace gpuqual::test
