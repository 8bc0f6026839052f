#include "library/parameters.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/errors.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench::library {
namespace {

using Kind = Parameter::Kind;

Parameter ok_parameter() {
  return {{.name = "ok", .bytes = 1, .is_secret = false, .alignment = 1}, Kind::ok, true};
}

Parameter input_parameter(const Buffer& buffer) {
  Parameter parameter{buffer};
  if (buffer.name.ends_with("_coins")) {
    parameter.buffer.name = "coins";
    parameter.kind = Kind::coins;
  } else if (buffer.name == field::message_form) {
    parameter.kind = Kind::form;
  } else if (buffer.is_variable) {
    parameter.kind = Kind::variable;
  } else if (buffer.is_extents) {
    parameter.kind = Kind::extents;
  }
  parameter.is_optional = parameter.kind != Kind::plain && buffer.name != field::message;
  return parameter;
}

size_t index_of(std::span<const Parameter> parameters, const char* name) {
  if (name == nullptr) {
    throw UsageError("an argument's name is null");
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].buffer.name == name) {
      return i;
    }
  }
  std::string known;
  for (const Parameter& parameter : parameters) {
    known += (known.empty() ? "" : ", ") + parameter.buffer.name;
  }
  throw UsageError("there is no buffer '" + std::string(name) + "': this operation takes " + known);
}

/// A variable buffer without extents has one length for all items, so the host can check it.
void check_lengths(const Parameter& parameter, size_t batch, size_t bytes) {
  const size_t items = parameter.is_context() ? 1 : batch;
  const std::string& name = parameter.buffer.name;
  if (bytes % items != 0) {
    throw UsageError(name + " has " + std::to_string(bytes) + " bytes, which are not " +
                     std::to_string(items) + " items of one length: give " + name + "_extents");
  }
  if (bytes / items > parameter.buffer.bytes) {
    throw UsageError("a " + name + " has at most " + std::to_string(parameter.buffer.bytes) +
                     " bytes, not " + std::to_string(bytes / items));
  }
}

void check_together(std::span<const Parameter> parameters, size_t batch,
                    const Arguments& arguments) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    const std::string& name = parameters[i].buffer.name;
    if (!arguments[i]) {
      if (!parameters[i].is_optional) {
        throw UsageError(name + " is missing");
      }
      continue;
    }
    if (parameters[i].kind == Kind::variable && !arguments[i + 1] && batch > 0) {
      check_lengths(parameters[i], batch, arguments[i]->size());
    }
    for (size_t earlier = 0; earlier < i && parameters[i].is_output; ++earlier) {
      if (overlap(*arguments[i], arguments[earlier].value_or(Span()))) {
        throw UsageError(name + " overlaps " + parameters[earlier].buffer.name);
      }
    }
  }
}

}  // namespace

bool Parameter::is_context() const { return buffer.name == field::context; }

std::vector<Parameter> parameters_of(const Spec& spec) {
  std::vector<Parameter> parameters;
  std::ranges::transform(spec.inputs, std::back_inserter(parameters), input_parameter);
  for (const Buffer& buffer : spec.outputs) {
    parameters.push_back(buffer.name.ends_with("_status") ? ok_parameter()
                                                          : Parameter{buffer, Kind::plain, true});
  }
  // So that a program need not know which KEMs check their keys.
  if (spec.op == "encaps" && parameters.back().kind != Kind::ok) {
    parameters.push_back(ok_parameter());
  }
  if (parameters.size() > most_parameters) {
    throw std::logic_error(spec.scheme + " " + spec.op + " has too many buffers");
  }
  return parameters;
}

Arguments match_arguments(std::span<const Parameter> parameters, size_t batch,
                          std::span<const pqbench_argument> given) {
  Arguments arguments;
  for (const auto& [name, data, bytes] : given) {
    const size_t index = index_of(parameters, name);
    const Buffer& buffer = parameters[index].buffer;
    if (arguments[index]) {
      throw UsageError(buffer.name + " is given twice");
    }
    // Bounds: a batch and an item's bytes are both under 2^32.
    const size_t needed = buffer.is_variable ? bytes : buffer.items(batch) * buffer.bytes;
    arguments[index] = require_bytes(name, data, bytes, batch == 0 ? 0 : needed);
  }
  check_together(parameters, batch, arguments);
  return arguments;
}

Span require_bytes(std::string_view name, void* data, size_t bytes, size_t needed) {
  if (bytes < needed) {
    throw UsageError(std::string(name) + " has " + std::to_string(bytes) +
                     " bytes, and the batch needs " + std::to_string(needed));
  }
  if (data == nullptr && needed > 0) {
    throw UsageError(std::string(name) + " is null");
  }
  if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - reinterpret_cast<uintptr_t>(data)) {
    throw UsageError(std::string(name) + " cannot have " + std::to_string(bytes) + " bytes");
  }
  return {static_cast<std::byte*>(data), needed};
}

bool overlap(Span a, Span b) {
  const auto start = [](Span span) { return reinterpret_cast<uintptr_t>(span.data()); };
  return std::max(start(a), start(b)) < std::min(start(a) + a.size(), start(b) + b.size());
}

}  // namespace pqbench::library
