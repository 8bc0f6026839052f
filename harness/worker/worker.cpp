#include "harness/worker/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "harness/worker/exit.hpp"
#include "harness/worker/strays.hpp"

namespace pqbench {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};
constexpr int poll_interval_ms = 50;

volatile std::sig_atomic_t interrupted = 0;

/// From here on a stop signal only raises a flag, so that finished work is still written. A signal
/// that is ignored, as under nohup, stays so.
void catch_stop_signals() {
  for (const int number : stop_signals) {
    if (std::signal(number, [](int /*number*/) { interrupted = 1; }) == SIG_IGN) {
      std::ignore = std::signal(number, SIG_IGN);
    }
  }
}

[[noreturn]] void serve(const Tasks& tasks, size_t first, int pipe) {
  std::FILE* stream = fdopen(pipe, "w");
  const auto send = [&, worker = getpid()](const char* kind, const Json& value) {
    if (getpid() != worker) {
      _exit(0);  // A plug-in forked by a bare system call, which `exit_if_stray` cannot see.
    }
    flush_streams();
    fmt::print(stream, "{}\n", to_line({{kind, value}}));
    std::ignore = std::fflush(stream);
  };
  try {
    for (size_t index = first; index < tasks.count; ++index) {
      send("result", tasks.run(index));
    }
  } catch (const std::exception& error) {
    send("error", error.what());
  }
  _exit(0);
}

class Worker {
 public:
  Worker(const Tasks& tasks, size_t first) : beats_(heartbeats()) {
    std::array<int, 2> ends{};
    const pid_t parent = getpid();
    flush_streams();  // Or the worker would print it again.
    if (pipe2(ends.data(), O_CLOEXEC) == 0) {
      pid_ = fork();
    }
    if (pid_ < 0) {
      throw DeviceError("cannot start a worker process: " + std::generic_category().message(errno));
    }
    if (pid_ == 0) {
      // An orphan would keep the GPU busy.
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) {
        _exit(0);
      }
      close(ends[0]);
      dup2(STDERR_FILENO, STDOUT_FILENO);  // What a plug-in prints must not spoil a table or JSON.
      // Nor may a crash lose it.
      std::ignore = std::setvbuf(stdout, nullptr, _IONBF, 0);
      claim_process();
      serve(tasks, first, ends[1]);
    }
    close(ends[1]);
    pipe_ = ends[0];
  }

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    if (pid_ > 0) {
      kill(pid_, SIGKILL);
      reap();
    }
    close(pipe_);
  }

  /// The next {"result": ...} or {"error": ...}, or nothing once interrupted.
  std::optional<Json> receive(double hang_limit_s) {
    // Counting polls, not the clock, keeps a suspended job from looking hung when it resumes.
    for (double silent_s = 0; unread_.find('\n') == std::string::npos;) {
      if (interrupted != 0) {
        return std::nullopt;
      }
      pollfd readable{.fd = pipe_, .events = POLLIN, .revents = 0};
      // A plug-in's child may hold the pipe open, so its end is not the only sign of the worker's.
      const bool had_ended = has_ended();
      const bool has_news = poll(&readable, 1, poll_interval_ms) > 0;
      if (has_news ? !read_more() : had_ended) {
        kill(pid_, SIGKILL);  // It may have only closed the pipe.
        return Json{{"error", describe_exit(reap())}};
      }
      const uint64_t before = std::exchange(beats_, heartbeats());
      silent_s = before == beats_ && !has_news ? silent_s + poll_interval_ms / 1e3 : 0;
      if (silent_s > hang_limit_s) {
        return Json{
            {"error", fmt::format("it hung: no progress for {} s (--hang-limit)", hang_limit_s)}};
      }
    }
    const size_t end = unread_.find('\n');
    Json message = Json::parse(unread_.substr(0, end), nullptr, /*allow_exceptions=*/false);
    unread_.erase(0, end + 1);
    if (!message.contains("result") && !message.contains("error")) {
      return Json{{"error", "it wrote to a file descriptor that is not its own"}};
    }
    return message;
  }

  /// Lets a worker that has sent its last result end by itself, as profilers expect.
  void finish() { reap(); }

 private:
  bool read_more() {
    std::array<char, 1 << 16> chunk{};
    const ssize_t bytes = read(pipe_, chunk.data(), chunk.size());
    unread_.append(chunk.data(), std::max<ssize_t>(bytes, 0));
    return bytes > 0;
  }

  [[nodiscard]] bool has_ended() const {
    siginfo_t end{};
    return waitid(P_PID, pid_, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid != 0;
  }

  int reap() {
    int status = 0;
    waitpid(std::exchange(pid_, -1), &status, 0);
    return status;
  }

  static std::string describe_exit(int status) {
    if (WIFSIGNALED(status)) {
      return fmt::format("it crashed: {}", strsignal(WTERMSIG(status)));
    }
    return fmt::format("it crashed: the worker exited with status {}", WEXITSTATUS(status));
  }

  Strays strays_;
  pid_t pid_ = -1;
  int pipe_ = -1;
  uint64_t beats_;
  std::string unread_;
};

}  // namespace

bool run_in_worker(const Tasks& tasks, double hang_limit_s) {
  catch_stop_signals();
  std::optional<Worker> worker;
  for (size_t index = 0; index < tasks.count; ++index) {
    if (!worker) {
      worker.emplace(tasks, index);
    }
    const std::optional<Json> message = worker->receive(hang_limit_s);
    if (!message) {
      return false;
    }
    if (message->contains("result")) {
      tasks.on_result(index, message->at("result"));
    } else {
      worker.reset();
      tasks.on_failure(index, message->at("error"));
    }
  }
  if (worker) {
    worker->finish();
  }
  return true;
}

std::optional<std::string> run_aside(const std::function<void()>& job, double hang_limit_s) {
  std::array<struct sigaction, stop_signals.size()> actions{};
  for (size_t i = 0; i < actions.size(); ++i) {
    sigaction(stop_signals.at(i), nullptr, &actions.at(i));
  }
  std::optional<std::string> failure;
  const auto run = [&](size_t /*index*/) {
    job();
    return Json();
  };
  run_in_worker({1, run, [](size_t /*index*/, const Json& /*result*/) {},
                 [&](size_t /*index*/, const std::string& reason) { failure = reason; }},
                hang_limit_s);
  for (size_t i = 0; i < actions.size(); ++i) {
    sigaction(stop_signals.at(i), &actions.at(i), nullptr);
  }
  if (interrupted != 0) {
    throw Interrupted();
  }
  return failure;
}

void flush_streams() {
  std::cout.flush();
  std::clog.flush();
  std::ignore = std::fflush(nullptr);
}

std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace pqbench
