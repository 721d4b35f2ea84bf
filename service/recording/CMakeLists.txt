hindsight_library(recording SOURCES format.cc reader.cc recorder.cc result_digest.cc
  LINK hindsight_geometry hindsight_proto zstd::libzstd_shared absl::statusor absl::strings
       absl::time Threads::Threads)
