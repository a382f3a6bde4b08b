// Usage: synthesize_with_chains CHAINS FOLDER MODEL...
// A batch with so many chains of annealing, which the command line has no option for.
#include <string>

#include "propsynth/study/batch.hpp"
#include "propsynth/study/threads.hpp"

int main(int argc, char** argv) {
  using namespace propsynth;
  const std::vector<std::filesystem::path> models(argv + 3, argv + argc);
  study::run_batch(batch::find_inputs(models), {.folder = argv[2], .cores = study::available_cores()}, {},
                   {.annealing_chains = std::stoul(argv[1])});
}
