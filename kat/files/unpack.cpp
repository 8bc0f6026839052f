#include "kat/files/unpack.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <memory>

#include "base/errors.hpp"

namespace pqbench {
namespace {

constexpr size_t limit_bytes = TextFile::usual_limit_bytes;

/// A file is measured before more than this is kept, so that one past the limit takes little
/// memory.
constexpr size_t unmeasured_bytes = size_t{16} << 20;

[[noreturn]] void fail_to_read(const std::string& name, std::string_view cause) {
  throw UsageError(fmt::format("cannot read {}: {}", name, cause));
}

/// Keeps the first `keep_bytes` in `text`. Gives the size, or just over the limit for any larger.
size_t read_all(gzFile stream, const std::string& name, size_t keep_bytes, std::string& text) {
  std::array<char, 1 << 16> chunk{};
  size_t size = 0;
  while (size <= limit_bytes) {
    const int bytes = gzread(stream, chunk.data(), chunk.size());
    if (bytes <= 0) {
      break;
    }
    size += bytes;
    text.append(chunk.data(), std::min<size_t>(bytes, keep_bytes - text.size()));
  }
  int code = Z_OK;
  std::string_view cause = gzerror(stream, &code);
  if (code != Z_OK) {
    cause.remove_prefix(cause.starts_with(name + ": ") ? name.size() + 2 : 0);
    fail_to_read(name,
                 fmt::format("{}{}", code == Z_ERRNO ? "" : "its gzip data is damaged: ", cause));
  }
  return size;
}

}  // namespace

Unpacked unpack(const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(name.c_str(), "rb"), gzclose);
  if (!stream) {
    fail_to_read(name, std::generic_category().message(errno));
  }
  // A pipe can be read only once.
  const size_t keep_bytes = std::filesystem::is_regular_file(path) ? unmeasured_bytes : limit_bytes;
  std::string text;
  size_t size = read_all(stream.get(), name, keep_bytes, text);
  if (size > text.size() && size <= limit_bytes && text.find('\0') == std::string::npos) {
    text.clear();
    text.reserve(size);
    gzrewind(stream.get());
    size = read_all(stream.get(), name, limit_bytes, text);
  }

  const std::string too_large = fmt::format("{}: larger than {} MiB", name, limit_bytes >> 20);
  const size_t zero = text.find('\0');
  if (zero == std::string::npos) {
    if (size > limit_bytes) {
      throw UsageError(too_large);
    }
    return {TextFile::from_bytes(name, std::move(text))};
  }
  text.resize(zero);
  return {TextFile::from_bytes(name, std::move(text)),
          size > limit_bytes
              ? too_large
              : name +
                    ": not UTF-8 text, since it holds a zero byte. If it is an archive, or is "
                    "packed by anything but gzip, unpack it first"};
}

}  // namespace pqbench
