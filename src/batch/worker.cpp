#include "worker.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "answer.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"

namespace propsynth::batch {
namespace {

Answer attempt(const Options& options, Task& task) {
  try {
    return options.work(task);
  } catch (const InputError& error) {
    return {Status::bad_input, hinted(error.what(), error.hints, options.vocabulary)};
  } catch (const AnalysisError& error) {
    return {Status::cannot_analyse, hinted(error.what(), error.hints, options.vocabulary)};
  } catch (const std::bad_alloc&) {
    return {Status::out_of_memory, fmt::format("it needs more than {} MB", options.megabytes)};
  } catch (const std::exception& error) {
    return {Status::cannot_analyse, error.what()};
  }
}

/// On top of what the process has already, which under a sanitizer is terabytes.
void limit_memory(std::size_t megabytes) {
  std::ifstream usage("/proc/self/statm");
  std::size_t data_pages = 0;
  for (int field = 0; field < 6; ++field) usage >> data_pages;
  const rlim_t bytes = data_pages * sysconf(_SC_PAGESIZE) + (megabytes << 20U);
  const rlimit memory{bytes, bytes};
  setrlimit(RLIMIT_DATA, &memory);
}

void send_all(int socket, std::string_view bytes) {
  for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes.remove_prefix(std::max<ssize_t>(sent, 0)))
    sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void send_line(int socket, const properties::Json& message) {
  send_all(socket, message.dump(-1, ' ', false, properties::Json::error_handler_t::replace) + '\n');
}

}  // namespace

void Worker::start() {
  std::array<int, 2> ends{};
  const pid_t parent = getpid();
  process_ = socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 ? fork() : -1;
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  socket_ = ends[process_ == 0 ? 0 : 1];
  close(ends[process_ == 0 ? 1 : 0]);
  if (process_ != 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) std::_Exit(1);
  // An interrupt reaches the whole group, and only the parent may tidy its files.
  for (const int signal : {SIGINT, SIGHUP}) std::signal(signal, SIG_IGN);
  std::signal(SIGTERM, SIG_DFL);
  limit_memory(options_->megabytes);
  serve();
}

void Worker::serve() const {
  for (std::size_t input = 0; recv(socket_, &input, sizeof input, MSG_WAITALL) == sizeof input;) {
    Task task{inputs_[input].file, threads_};
    // It is sent at once, since a worker that runs out of time never answers.
    task.depends_on = [&](const std::filesystem::path& file) {
      send_line(socket_, {{"file", file.lexically_proximate(task.file.parent_path()).string()},
                          {"digest", io::digest_of(file)}});
    };
    const Answer answer = attempt(*options_, task);
    properties::Json message = answer_json(answer);
    message["text"] = answer.text;
    send_line(socket_, message);
  }
  std::_Exit(0);
}

int Worker::stop() {
  int status = 0;
  if (process_ <= 0) return status;
  kill(process_, SIGKILL);
  waitpid(std::exchange(process_, 0), &status, 0);
  close(socket_);
  received_.clear();
  return status;
}

void Worker::assign(std::size_t input) {
  if (process_ == 0) start();
  task_ = input;
  assigned_ = Clock::now();
  send_all(socket_, {reinterpret_cast<const char*>(&input), sizeof input});
}

std::optional<Answer> Worker::take_messages() {
  for (std::size_t end = 0; (end = received_.find('\n')) != std::string::npos;) {
    const auto message = properties::Json::parse(received_.substr(0, end));
    received_.erase(0, end + 1);
    if (message.contains("digest")) {
      other_files_.emplace(message.at("file").get<std::string>(), message.at("digest").get<std::string>());
      continue;
    }
    Answer answer = read_answer(message);
    answer.text = message.at("text");
    return answer;
  }
  return std::nullopt;
}

std::optional<Answer> Worker::collect() {
  std::array<char, 1U << 16U> buffer;
  ssize_t size = 0;
  while ((size = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0) received_.append(buffer.data(), size);
  const bool is_gone = size == 0 || (errno != EAGAIN && errno != EINTR);

  Answer answer;
  if (std::optional<Answer> sent = take_messages()) {
    answer = std::move(*sent);
    if (answer.status == Status::out_of_memory) stop();
  } else if (is_gone) {
    const int status = stop();
    answer = {Status::crashed, WIFSIGNALED(status) ? fmt::format("its worker died: {}", strsignal(WTERMSIG(status)))
                                                   : "its worker exited"};
  } else if (seconds() > options_->timeout) {
    stop();
    answer = {Status::timeout, fmt::format("no answer within {:g} s", options_->timeout)};
  } else {
    return std::nullopt;
  }
  answer.other_files = std::exchange(other_files_, {});
  task_.reset();
  return answer;
}

}  // namespace propsynth::batch
