groups:
  - name: hindsight.rules
    rules:
      # One tick of your game. The alerts on frame time are measured against it.
      - record: hindsight:tick_budget:seconds
        expr: vector(1 / 64)

      - record: instance:hindsight_frame_processing_seconds:p99_5m
        expr: |
          histogram_quantile(0.99, sum by (job, instance, le) (rate(hindsight_frame_processing_seconds_bucket[5m])))

      - record: instance:hindsight_matches:utilisation
        expr: max by (job, instance) (hindsight_matches / hindsight_matches_limit)

      - record: instance:hindsight_workers:utilisation5m
        expr: |
          sum by (job, instance) (rate(process_cpu_seconds_total[5m]) and on (job, instance) hindsight_workers)
          / sum by (job, instance) (hindsight_workers)

      # The rest are by job. One match of laggards can be all that a sidecar sees.
      - record: job:hindsight_calls:rate5m
        expr: sum by (job) (rate(grpc_server_handled_total{grpc_service="hindsight.v1.CombatService"}[5m]))

      # Refusals that lose no match: a silent stream resumes, and a full replica's match goes to one with room.
      - record: job:hindsight_retried_calls:rate5m
        expr: |
          sum by (job) (
            rate(hindsight_limits_reached_total{limit=~"idle-timeout-seconds|setup-timeout-seconds"}[5m])
            or rate(hindsight_limits_reached_total{limit="max-matches"}[5m])
              and on (job) min by (job) (instance:hindsight_matches:utilisation) < 0.95)

      # Canceled is a client leaving, Unavailable is a drain, and Unauthenticated has its own alert.
      - record: job:hindsight_failed_calls:rate5m
        expr: |
          sum by (job) (rate(grpc_server_handled_total{
            grpc_service="hindsight.v1.CombatService", grpc_code!~"OK|Canceled|Unavailable|Unauthenticated"}[5m]))
          - (job:hindsight_retried_calls:rate5m or 0 * job:hindsight_calls:rate5m)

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

      - record: job:hindsight_skipped_per_frame:ratio_rate5m
        expr: |
          sum by (job) (rate(hindsight_skipped_total[5m])) / (sum by (job) (rate(hindsight_frames_total[5m])) > 0)
