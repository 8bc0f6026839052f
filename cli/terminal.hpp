// All that the commands print goes through here. Reasons, keys and file names come from other
// people's files and plug-ins, and must not be able to steer a terminal.
#pragma once

#include <string>
#include <string_view>

namespace pqbench::cli {

/// One line, with control characters and bytes that are not UTF-8 spelled out: \x1b, \u009b, \xff.
/// A second pass changes nothing, and JSON keeps its meaning.
std::string printable(std::string_view text);

/// To standard output, with each line made printable. `main` reports a failure to write.
void print(std::string_view lines);

/// "pqbench: text", to standard error. A line break is kept only before an indented line, so that
/// no part of the text can pass for a message of its own.
void notice(std::string_view text);

/// Lines to standard error, as `print` shows them.
void print_aside(std::string_view lines);

/// Replaces the line that the cursor is on, on a standard error that is a terminal.
void redraw_line(std::string_view text);

}  // namespace pqbench::cli
