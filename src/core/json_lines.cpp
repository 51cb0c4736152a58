#include "core/json_lines.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/fields.hpp"
#include "core/text.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

using Json = nlohmann::ordered_json;

/// In the order of Entry's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Entry>> entry_types{"check",    "timing", "libraries",
                                                                               "incident", "resume", "end"};

template <class T>
concept Struct = requires(T value) { fields(value, [](const char*, auto&) {}); };
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

constexpr Outcome last_value(Outcome /*type*/) { return Outcome::known; }
constexpr Cause last_value(Cause /*type*/) { return Cause::timeout; }
constexpr GpuState last_value(GpuState /*type*/) { return GpuState::ready; }

Json number_to_json(double value) {
  if (std::isfinite(value)) return value;
  if (std::isnan(value)) return "nan";
  return value > 0 ? "inf" : "-inf";
}

double number_from_json(const Json& json) {
  if (json == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (json == "inf") return std::numeric_limits<double>::infinity();
  if (json == "-inf") return -std::numeric_limits<double>::infinity();
  return json.get<double>();
}

template <class Enum>
Enum enum_from_json(const Json& json) {
  const auto name = json.get<std::string>();
  for (int index = 0; index <= static_cast<int>(last_value(Enum{})); ++index) {
    if (name_of(static_cast<Enum>(index)) == name) return static_cast<Enum>(index);
  }
  throw UsageError(fmt::format("\"{}\" is no outcome, cause or state that this gpuqual knows", abridged(name)));
}

bool says_nothing(const Json& json) {
  return json.empty() || (json.is_string() && json.get_ref<const std::string&>().empty());
}

template <class T>
Json write(const T& value) {
  if constexpr (Struct<T>) {
    auto object = Json::object();
    fields(value, [&](const char* name, const auto& member) {
      if (auto json = write(member); !says_nothing(json)) object[name] = std::move(json);
    });
    return object;
  } else if constexpr (Optional<T>) {
    return value ? write(*value) : Json();
  } else if constexpr (Vector<T>) {
    auto array = Json::array();
    for (const auto& item : value) array.push_back(write(item));
    return array;
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return number_to_json(value);
  } else {
    return value;
  }
}

template <class T>
void read(const Json& json, T& value) {
  if constexpr (Struct<T>) {
    if (!json.is_object()) throw UsageError(fmt::format("a JSON object was expected, not {}", json.type_name()));
    fields(value, [&](const char* name, auto& member) {
      if (const auto found = json.find(name); found != json.end() && !found->is_null()) read(*found, member);
    });
  } else if constexpr (Optional<T>) {
    read(json, value.emplace());
  } else if constexpr (Vector<T>) {
    for (const auto& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
  } else if constexpr (std::is_enum_v<T>) {
    value = enum_from_json<T>(json);
  } else if constexpr (std::is_floating_point_v<T>) {
    value = number_from_json(json);
  } else {
    value = json.get<T>();
  }
}

template <class T>
T read_as(const Json& json) {
  T value;
  read(json, value);
  return value;
}

template <std::size_t index = 0>
std::optional<Entry> read_entry(const Json& json, const std::string& type) {
  if constexpr (index == entry_types.size()) {
    return std::nullopt;
  } else {
    if (type == entry_types[index]) return read_as<std::variant_alternative_t<index, Entry>>(json);
    return read_entry<index + 1>(json, type);
  }
}

/// A crash can leave bytes in a reason that are not UTF-8.
std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <class Reader>
auto decode(std::string_view line, const Reader& reader) {
  try {
    return reader(Json::parse(line));
  } catch (const Json::exception& error) {
    throw UsageError(abridged(error.what()));
  }
}

}  // namespace

std::string encode(const RunHeader& header) { return dump(write(header)); }

std::string encode(const Entry& entry) {
  Json line{{"type", entry_types.at(entry.index())}};
  line.update(std::visit([](const auto& content) { return write(content); }, entry));
  return dump(line);
}

std::string encode(const Reply& reply) { return dump(write(reply)); }

RunHeader decode_header(std::string_view line) {
  return decode(line, [](const Json& json) {
    if (!json.contains("format")) throw UsageError("it has no \"format\", so this is not the record of a run");
    if (const int format = json.at("format"); format != record_format) {
      throw UsageError(
          fmt::format("it has format {} and this gpuqual reads format {}; use a newer one", format, record_format));
    }
    return read_as<RunHeader>(json);
  });
}

std::optional<Entry> decode_entry(std::string_view line) {
  return decode(line, [](const Json& json) { return read_entry(json, json.at("type").get<std::string>()); });
}

Reply decode_reply(std::string_view line) { return decode(line, read_as<Reply>); }

}  // namespace gpuqual
