groups:
  - name: hindsight.rules
    rules:
      # One tick of your game. The alerts on frame time are measured against it.
      - record: hindsight:tick_budget:seconds
        expr: vector(1 / 64)

      - record: instance:hindsight_frame_processing_seconds:p99_5m
        expr: |
          histogram_quantile(0.99, sum by (job, instance, le) (rate(hindsight_frame_processing_seconds_bucket[5m])))

      # Frames a second that take over 10 ms. A match runs one frame at a time, so it adds at most 100.
      - record: instance:hindsight_slow_frames:rate5m
        expr: |
          sum by (job, instance) (rate(hindsight_frame_processing_seconds_bucket{le="+Inf"}[5m]))
          - sum by (job, instance) (rate(hindsight_frame_processing_seconds_bucket{le="0.01"}[5m]))

      - record: instance:hindsight_commands:rate5m
        expr: sum by (job, instance) (rate(hindsight_commands_total[5m]))

      - record: instance:hindsight_matches:utilisation
        expr: max by (job, instance) (hindsight_matches / hindsight_matches_limit)

      - record: instance:hindsight_workers:utilisation5m
        expr: |
          sum by (job, instance) (rate(process_cpu_seconds_total[5m]) and on (job, instance) hindsight_workers)
          / sum by (job, instance) (hindsight_workers)

      # The rest are by job. One match of laggards can be all that a sidecar sees.
      #
      # Four codes are neither success nor failure. Canceled is a client leaving, Unavailable is a drain,
      # FailedPrecondition is a resume whose level the replica lacks, and Unauthenticated has its own alert.
      # The SDK retries the last three, so in a total they would drown the calls that did fail.
      - record: job_method_code:hindsight_calls:rate5m
        expr: |
          sum by (job, grpc_method, grpc_code) (rate(grpc_server_handled_total{
            grpc_service="hindsight.v1.CombatService",
            grpc_code!~"Canceled|Unavailable|FailedPrecondition|Unauthenticated"}[5m]))

      # Refusals that lose no match: a silent stream resumes, and a full replica's match goes to one with room.
      - record: job:hindsight_retried_calls:rate5m
        expr: |
          sum by (job) (
            rate(hindsight_limits_reached_total{limit=~"idle-timeout-seconds|setup-timeout-seconds"}[5m])
            or rate(hindsight_limits_reached_total{limit="max-matches"}[5m])
              and on (job) min by (job) (instance:hindsight_matches:utilisation) < 0.95)

      - record: job:hindsight_failed_calls:rate5m
        expr: |
          clamp_min(sum by (job) (job_method_code:hindsight_calls:rate5m{grpc_code!="OK"})
            - on (job) job:hindsight_retried_calls:rate5m, 0)
          or sum by (job) (job_method_code:hindsight_calls:rate5m{grpc_code!="OK"})

      # Calls that succeeded or failed.
      - record: job:hindsight_calls:rate5m
        expr: sum by (job) (job_method_code:hindsight_calls:rate5m{grpc_code="OK"} or job:hindsight_failed_calls:rate5m)

      # The retried calls include Simulate's. They come off ResourceExhausted alone, so as to hide no other code.
      - record: job:hindsight_lost_matches:rate5m
        expr: |
          sum by (job) (
            clamp_min(job_method_code:hindsight_calls:rate5m{grpc_method="RunMatch", grpc_code="ResourceExhausted"}
              - on (job) group_left job:hindsight_retried_calls:rate5m, 0)
            or job_method_code:hindsight_calls:rate5m{grpc_method="RunMatch", grpc_code!="OK"})

      # Matches that finished or were lost.
      - record: job:hindsight_ended_matches:rate5m
        expr: |
          sum by (job) (
            job_method_code:hindsight_calls:rate5m{grpc_method="RunMatch", grpc_code="OK"}
            or job:hindsight_lost_matches:rate5m)

      # The players who are sending commands at a time.
      - record: job:hindsight_player_seconds:rate5m
        expr: sum by (job) (rate(hindsight_player_seconds_total[5m]))

      # Those of them whom a fairness rule is refusing. One cheat adds at most 1, however much it sends.
      - record: job:hindsight_refused_player_seconds:rate5m
        expr: sum by (job) (rate(hindsight_refused_player_seconds_total[5m]))

      - record: job:hindsight_commands:rate5m
        expr: sum by (job) (rate(hindsight_commands_total[5m]))

      # Every match begins with a few match_start clamps, which say nothing of its players.
      - record: job:hindsight_clamped_commands:ratio_rate5m
        expr: |
          sum by (job) (rate(hindsight_rewind_clamps_total{limit!="match_start"}[5m]))
          / (job:hindsight_commands:rate5m > 0)

      # Only the refusals of the fairness rules. An empty magazine or a cooldown is ordinary play.
      - record: job:hindsight_unfair_commands:ratio_rate5m
        expr: |
          sum by (job) (rate(hindsight_commands_total{outcome=~"too_late|too_fast|bad_origin"}[5m]))
          / (job:hindsight_commands:rate5m > 0)

      # unknown_actor is left out: a command can honestly cross with its player's despawn.
      - record: job:hindsight_invalid_commands:ratio_rate5m
        expr: |
          sum by (job) (rate(hindsight_commands_total{outcome=~"malformed|unknown_.+", outcome!="unknown_actor"}[5m]))
          / (job:hindsight_commands:rate5m > 0)

      # work and history are a limit's doing, which HindsightLimitReached reports.
      - record: job:hindsight_skipped_per_frame:ratio_rate5m
        expr: |
          sum by (job) (rate(hindsight_skipped_total{kind!~"work|history"}[5m]))
          / (sum by (job) (rate(hindsight_frames_total[5m])) > 0)
