// The command line. This is the only file that sees CLI11, which is slow to compile.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "harness/plugins/library.hpp"
#include "harness/plugins/plugins.hpp"
#include "harness/results/build_info.hpp"
#include "harness/select/config.hpp"

namespace pqbench::cli {
namespace {

constexpr const char* main_footer = R"(Examples:
  pqbench sweep                      measure this machine's GPU, with the quick preset
  pqbench verify                     check every kernel against the built-in known answers
  pqbench sweep --config papers -o papers.json && pqbench plot papers.json -o figures
  pqbench summary RESULT.json --scheme saber
  pqbench report RESULT.json -o report.html
  pqbench sweep --help               show what can be swept, with more examples

Exit codes: 0 all outputs verified, 1 a wrong output, 2 bad usage or input, 3 a device
problem or a crash, 130 interrupted.)";

constexpr const char* sweep_footer =
    R"(An axis takes a comma-separated list, and every combination of the axes is measured.
Names ignore case and punctuation, and may be globs.
Flags override the config file. With no config and no axis, the quick preset runs.

Examples:
  pqbench sweep --scheme 'ml-kem-*' --op encaps --batch 64:262144:x4 -o run.json
  pqbench sweep --scheme kyber-1024 --op ntt --grid 1sm,2sm,8sm --block 128,256
  pqbench sweep --scheme ml-dsa-65 --op sign,verify --message-bytes 32,1k,64k
  pqbench sweep --config headline --dry-run
  pqbench sweep --config full --shard 0/4 --device 0 -o shard-0.json --resume
  pqbench sweep --scheme ml-kem-768 --plugin ./mine.so --plugin openssl
  pqbench sweep --backend emulator --scheme mlkem768 --batch 7)";

constexpr const char* tune_footer =
    R"(For each workload and batch, it searches the methods and variants that the axes allow, and
their slices, kernels, grids and blocks. It keeps what beats the rules in a second contest.

Examples:
  pqbench tune --scheme ml-kem-768 --op encaps --budget 10 -o tuned.json
  pqbench sweep --scheme ml-kem-768 --op encaps --tuned tuned.json
  pqbench tune --plugin ./mine.so --implementation mine -o mine.json)";

constexpr const char* verify_footer = R"(Examples:
  pqbench verify --scheme 'ml-kem-*'
  pqbench verify PQCkemKAT_2400.rsp
  pqbench verify prompt.json expectedResults.json --backend emulator
  pqbench verify acvp-folder/ --method 3-phase)";

constexpr const char* profile_footer = R"(Examples:
  pqbench profile --scheme ml-kem-768 --op encaps --method 3-phase --ncu -o encaps
  pqbench profile --scheme saber --op matvec --method tensor --ncu --ncu-option=--set=basic
  nsys profile --capture-range=cudaProfilerApi --trace-fork-before-exec=true \
    pqbench profile --scheme saber --op encaps --method tensor)";

constexpr const char* merge_footer = R"(Examples:
  pqbench merge shard-*.json -o run.json
  pqbench merge --lenient run.json.journal -o so-far.json)";

constexpr const char* list_footer = R"(Examples:
  pqbench list --scheme ml-kem-768
  pqbench list --op ntt --json)";

class CommandLine {
 public:
  explicit CommandLine(std::vector<std::string> argv) {
    arguments_.argv = std::move(argv);
    app_.require_subcommand(1);
    app_.set_version_flag("--version", fmt::format("pqbench {}", build_info.version));

    CLI::App& sweeping =
        add("sweep", "Verify and time every selected configuration", sweep, sweep_footer);
    sweeping
        .add_option("--config", arguments_.config, "A JSON file, or a preset: " + preset_names())
        ->type_name("FILE|PRESET");
    sweeping
        .add_option("-o,--output", arguments_.output, "The result file, or - for standard output")
        ->type_name("FILE");
    sweeping.add_flag("--force", arguments_.force, "Overwrite an existing result file");
    sweeping.add_flag("--resume", arguments_.resume,
                      "Keep the result file's rows, and run the rest");
    sweeping
        .add_option("--shard", arguments_.shard,
                    "Split the sweep into N equal parts, and run part K, from 0")
        ->type_name("K/N");
    sweeping.add_flag("--dry-run", arguments_.dry_run, "Print the configurations, and run nothing");
    add_axes_and_settings(sweeping, Setting::From::sweep);

    CLI::App& tuning =
        add("tune", "Search for the fastest variants and schedules", tune, tune_footer);
    tuning.add_option("--config", arguments_.config, "A JSON file, or a preset: " + preset_names())
        ->type_name("FILE|PRESET");
    tuning.add_option("-o,--output", arguments_.output, "The file of schedules")
        ->type_name("FILE")
        ->required();
    tuning.add_flag("--force", arguments_.force, "Overwrite an existing file");
    tuning
        .add_option("--budget", arguments_.budget,
                    "The time for it all (default: 10 for each workload and batch)")
        ->type_name("SECONDS");
    tuning
        .add_option(
            "--rules-of", arguments_.rules_of,
            "Start from the rules for another generation, such as sm_75, to test the search")
        ->type_name("NAME");
    add_axes_and_settings(tuning, Setting::From::profile);
    for (const char* chosen :
         {"--grid", "--block", "--param", "--slices", "--path", "--tuned", "--arch"}) {
      tuning.get_option(chosen)->group("");  // Hidden, and refused with a reason.
    }

    CLI::App& verifying =
        add("verify", "Check implementations against known answers", verify, verify_footer);
    verifying
        .add_option("files", arguments_.files,
                    "Files of text records or ACVP JSON, plain or gzip, or folders of them")
        ->type_name("PATH");
    verifying.add_flag("--json", arguments_.json, "Print the verdict as JSON");
    add_axes_and_settings(verifying, Setting::From::verify);

    CLI::App& profiling =
        add("profile", "Run one verified configuration for Nsight", profile, profile_footer);
    CLI::Option* ncu = profiling.add_flag("--ncu", arguments_.ncu, "Run Nsight Compute on it");
    profiling
        .add_option("--ncu-option", arguments_.ncu_options,
                    "An argument for ncu, replacing --set full; may be repeated")
        ->type_name("WORD")
        ->allow_extra_args(false)
        ->needs(ncu);
    profiling
        .add_option("-o,--output", arguments_.output, "The report (default: SCHEME-OP.ncu-rep)")
        ->type_name("FILE")
        ->needs(ncu);
    profiling.add_flag("--force", arguments_.force, "Overwrite an existing report");
    add_axes_and_settings(profiling, Setting::From::profile);

    CLI::App& limiting =
        add("limits", "Measure the GPU's peak rates", limits, "Example:\n  pqbench limits --json");
    limiting.add_flag("--json", arguments_.json, "Print JSON");
    limiting
        .add_option_function<std::string>(
            "--device", [this](const std::string& gpu) { arguments_.flags["device"] = gpu; },
            "Which GPU (default: 0)")
        ->type_name("N");

    CLI::App& merging =
        add("merge", "Join the shards of a sweep into one result file", merge, merge_footer);
    merging.add_option("files", arguments_.files, "Result files, or their journals")
        ->type_name("FILE")
        ->required();
    merging
        .add_option("-o,--output", arguments_.output, "The joined file, or - for standard output")
        ->type_name("FILE")
        ->required();
    merging.add_flag("--force", arguments_.force, "Overwrite an existing file");
    merging.add_flag("--lenient", arguments_.lenient,
                     "Allow missing or repeated rows; of repeated rows, keep the first");

    CLI::App& listing =
        add("list", "List the implementations that can be measured", list, list_footer);
    listing.add_flag("--json", arguments_.json, "Print JSON");
    add_axes_and_settings(listing, Setting::From::list);

    add("info", "Show the devices, the driver and the build", info,
        "Example:\n  pqbench info --json")
        .add_flag("--json", arguments_.json, "Print JSON");
    add("summary", "Show the best rates in result files, on one screen", hand_over_to_python, "");
    add("export", "Write rows of result files as CSV, Markdown or LaTeX", hand_over_to_python, "");
    add("plot", "Draw the papers' figures, or your own, from result files", hand_over_to_python,
        "");
    add("report", "Write one HTML page from result files", hand_over_to_python, "");
    add("compare", "Find regressions between two result files", hand_over_to_python, "");
  }

  Exit run() {
    const std::vector<std::string>& argv = arguments_.argv;
    if (argv.size() < 2) {
      print_aside(help());
      return Exit::usage;
    }
    const auto command = commands_.find(argv[1]);
    if (command != commands_.end() && command->second == hand_over_to_python) {
      return hand_over_to_python(arguments_);
    }
    reject_unknown_names();
    try {
      app_.parse(std::vector(argv.rbegin(), argv.rend() - 1));
    } catch (const CLI::CallForHelp&) {
      print(help());
      return Exit::ok;
    } catch (const CLI::Success& version) {
      app_.exit(version);
      return Exit::ok;
    } catch (const CLI::ParseError& error) {
      throw UsageError(fmt::format("{}; see --help", error.what()));
    }
    load_plugins();
    return commands_.at(app_.get_subcommands().front()->get_name())(arguments_);
  }

 private:
  using Command = Exit (*)(const Arguments&);

  CLI::App& add(const char* name, const char* summary, Command command, const char* footer) {
    commands_[name] = command;
    footers_[name] = footer;
    return *app_.add_subcommand(name, summary);
  }

  /// CLI11 would reflow a footer, and break its commands and columns.
  [[nodiscard]] std::string help() const {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    return fmt::format("{}\n\n{}\n", trim(app_.help()),
                       chosen.empty() ? main_footer : footers_.at(chosen.front()->get_name()));
  }

  /// A config file may name a plug-in's values, so it is read later, and its limit is not known.
  void load_plugins() {
    Settings settings;
    if (const auto flag = arguments_.flags.find("hang-limit"); flag != arguments_.flags.end()) {
      settings.set(flag->first, flag->second);
    }
    for (const std::string& plugin : arguments_.plugins) {
      load_plugin(plugin, settings.hang_limit_s);
    }
  }

  void add_axes_and_settings(CLI::App& command, Setting::From level) {
    command
        .add_option("--plugin", arguments_.plugins,
                    "Load a plug-in, and measure its kernels too; may be repeated")
        ->type_name("LIB.so")
        ->allow_extra_args(false);
    const auto add_flag = [&](const std::string& name, const char* help, const char* value_name) {
      const auto store = [this, name](const std::string& value) { arguments_.flags[name] = value; };
      if (value_name == nullptr) {
        return command.add_flag_callback("--" + name, [store] { store("true"); }, help);
      }
      return command.add_option_function<std::string>("--" + name, store, help)
          ->type_name(value_name);
    };
    const auto add_axis = [&](const auto& axis) {
      // With the space, `--batch 32 --batch 768` does not read as 32,768.
      const auto store = [this, name = axis.name](const std::vector<std::string>& lists) {
        arguments_.flags[name] = fmt::format("{}", fmt::join(lists, ", "));
      };
      command
          .add_option_function<std::vector<std::string>>(fmt::format("--{}", axis.name), store,
                                                         axis.help)
          ->option_text("LIST")
          ->allow_extra_args(false)
          ->group("Axes");
    };
    std::ranges::for_each(name_axes, add_axis);
    add_axis(implementation_axis);
    std::ranges::for_each(amount_axes, add_axis);
    add_axis(message_axis);
    add_axis(parameter_axis);
    for (const Setting& setting : setting_table) {
      if (setting.from <= level) {
        add_flag(setting.name, setting.help, setting.value_name)->take_last()->group("Settings");
      }
    }
  }

  /// CLI11 would refuse them too, but without saying what is near.
  void reject_unknown_names() {
    const std::vector<std::string>& argv = arguments_.argv;
    if (argv[1].starts_with('-')) {
      return;
    }
    std::vector<std::string> known;
    if (!commands_.contains(argv[1])) {
      for (const auto& [name, command] : commands_) {
        known.push_back(name);
      }
      throw UsageError(unknown_name_message("command", argv[1], known));
    }
    for (const CLI::Option* option : app_.get_subcommand(argv[1])->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        known.push_back("--" + name);
      }
    }
    for (size_t i = 2; i < argv.size() && argv[i] != "--"; ++i) {
      const std::string flag = argv[i].substr(0, argv[i].find('='));
      if (flag.starts_with("--") && std::ranges::find(known, flag) == known.end()) {
        throw UsageError(unknown_name_message("option", flag, known));
      }
    }
  }

  static std::string preset_names() {
    std::string names;
    for (const Preset& preset : presets()) {
      names += fmt::format("{}{}", names.empty() ? "" : ", ", preset.name);
    }
    return names;
  }

  CLI::App app_{"Sweeps, verifies and times GPU kernels for lattice KEMs and signatures.",
                "pqbench"};
  Arguments arguments_;
  std::map<std::string, Command> commands_;
  std::map<std::string, const char*> footers_;
};

Exit report(const std::exception& error, Exit code) {
  notice(error.what());
  return code;
}

/// It allocates nothing.
Exit report_lack_of_memory() {
  std::ignore = std::fputs("pqbench: out of memory\n", stderr);
  return Exit::device;
}

/// Destroying a JSON value allocates, so a lack of memory can strike where nothing may throw.
void survive_lack_of_memory() {
  static const std::terminate_handler usual = std::set_terminate([] {
    try {
      if (const std::exception_ptr error = std::current_exception()) {
        std::rethrow_exception(error);
      }
    } catch (const std::bad_alloc&) {
      _exit(static_cast<int>(report_lack_of_memory()));
    } catch (...) {
      usual();
    }
    usual();
  });
}

Exit run(int argc, char** argv) {
  // A limit on file size is then an error like a full disk, not the end of the process.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  survive_lack_of_memory();
  try {
    const Exit code = CommandLine({argv, argv + argc}).run();
    if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && code == Exit::ok) {
      throw UsageError("cannot write to standard output");
    }
    return code;
  } catch (const Interrupted&) {
    return Exit::interrupted;
  } catch (const UsageError& error) {
    return report(error, Exit::usage);
  } catch (const std::bad_alloc&) {
    return report_lack_of_memory();
  } catch (const std::exception& error) {
    return report(error, Exit::device);
  }
}

}  // namespace
}  // namespace pqbench::cli

int main(int argc, char** argv) {
  const int code = static_cast<int>(pqbench::cli::run(argc, argv));
  pqbench::exit_if_libraries_are_open(code);
  return code;
}
