// Writes each fuzz target's starting inputs into FOLDER/TARGET/.
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const auto& [name, target] : hindsight::FuzzTargets()) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / name;
    std::filesystem::create_directories(folder);
    int count = 0;
    for (const std::string& seed : target.seeds()) {
      std::ofstream(folder / ("seed" + std::to_string(++count)), std::ios::binary) << seed;
    }
  }
}
