#pragma once

#include <stdexcept>

namespace gpuqual {

/// A call failed. Thrown from a case, it makes the outcome `error`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An id, a flag or a file from the user cannot be used. Programs exit with 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The GPU or library at hand is documented to lack something that the case needs. Thrown from `Case::allocate`, it
/// makes the outcome `skipped`; from any later step it is an error like another.
class Unsupported : public Error {
 public:
  using Error::Error;
};

}  // namespace gpuqual
