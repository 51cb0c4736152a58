#pragma once

#include <filesystem>
#include <optional>

#include "results/record.hpp"
#include "runner/request.hpp"

namespace gpuqual {

/// Turns `--resume DIR`, which leaves DIR among the cases, into `--resume -o DIR`. Throws UsageError if no run is
/// there.
Request with_resumed_directory(Request request);

/// Locks the record in the requested directory if there is one, and creates nothing. Throws UsageError if it holds a
/// run that the request does not resume.
std::optional<Record> open_existing_record(const Request& request);

/// Locks a record that holds no run, making its directory if need be.
Record open_new_record(const std::filesystem::path& directory, bool resumable = true);

/// Makes runs/<time>, which no other process gets.
std::filesystem::path make_default_directory();

}  // namespace gpuqual
