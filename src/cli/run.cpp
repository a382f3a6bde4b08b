#include "propsynth/cli/run.hpp"

#include <new>

#include "commands.hpp"
#include "console.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/output.hpp"
#include "propsynth/study/threads.hpp"

namespace propsynth::cli {
namespace {

Status dispatch(const PrintCommand& command) {
  io::Output().write(command.text);
  return Status::done;
}

/// Only its workers may have threads.
Status dispatch(const BatchCommand& command) { return execute(command); }

Status dispatch(const auto& command) {
  Status status = Status::done;
  study::with_threads(command.options.threads, [&] { status = execute(command); });
  return status;
}

Status fail(Status status, std::string_view message) {
  Console().error(message);
  return status;
}

Status run_and_report(std::vector<std::string> arguments) {
  bool is_parsed = false;
  try {
    const auto chosen = parse_command_line(std::move(arguments));
    is_parsed = true;
    return std::visit([](const auto& command) { return dispatch(command); }, chosen);
  } catch (const InputError& error) {
    if (is_parsed) return fail(Status::bad_input, hinted(error.what(), error.hints, option_for));
    Console().usage_error(error.what());
    return Status::bad_input;
  } catch (const AnalysisError& error) {
    return fail(Status::cannot_analyse, hinted(error.what(), error.hints, option_for));
  } catch (const std::bad_alloc&) {
    return fail(Status::cannot_analyse, "out of memory; try fewer --points or --species");
  } catch (const std::exception& error) {
    return fail(Status::cannot_analyse, error.what());
  }
}

}  // namespace

int run(std::vector<std::string> arguments) { return static_cast<int>(run_and_report(std::move(arguments))); }

}  // namespace propsynth::cli
