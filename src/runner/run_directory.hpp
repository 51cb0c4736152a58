#pragma once

#include <filesystem>
#include <optional>

#include "results/record.hpp"
#include "runner/request.hpp"

namespace gpuqual {

/// Turns `--resume DIR`, which leaves DIR among the cases, into `--resume -o DIR`. Throws UsageError if no run is
/// there.
Request with_resumed_folder(Request request);

/// Locks the record in the requested folder if there is one, and creates nothing. Throws UsageError if it holds a run
/// that the request does not resume.
std::optional<Record> open_existing_record(const Request& request);

/// Locks a record that holds no run, making its folder if need be.
Record open_new_record(const std::filesystem::path& folder, bool resumable = true);

/// Makes runs/<time>, which no other process gets.
std::filesystem::path make_default_folder();

}  // namespace gpuqual
