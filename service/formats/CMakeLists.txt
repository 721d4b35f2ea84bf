hindsight_library(formats
  SOURCES json.cc packed_level.cc packed_pose_reader.cc recorder.cc recording_format.cc
          recording_reader.cc result_digest.cc
  LINK hindsight_base hindsight_proto zstd::libzstd_shared absl::statusor absl::strings absl::time
       Threads::Threads)
