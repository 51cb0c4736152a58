#pragma once

#include <stdexcept>

namespace gpuqual {

/// A call failed. A case that throws this gets the outcome `error`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An id, a flag or a file from the user cannot be used. Programs then exit with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The GPU or library in use is documented to lack something that the case needs. Throwing this from `Case::allocate`
/// gives the outcome `skipped`. From any later step it is an ordinary error.
class Unsupported : public Error {
 public:
  using Error::Error;
};

}  // namespace gpuqual
