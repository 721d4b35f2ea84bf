#include "tests/support/fixtures.h"

#include <fstream>

namespace hindsight {

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "hindsight-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::Write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / ".part", std::ios::binary) << bytes;
  std::filesystem::rename(path_ / ".part", path_ / name);
  return *this / name;
}

std::vector<std::filesystem::path> ScratchFolder::Files(const std::string& subfolder) const {
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(path_ / subfolder),
                                           {});
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace hindsight
