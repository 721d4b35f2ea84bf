# Page on `critical`: players feel it now, and no one player can cause it. A `warning` can wait for working hours.
# These need rules.yml. To make the runbook paths into links, put your copy's address in front of them.
groups:
  - name: hindsight.availability
    rules:
      - alert: HindsightAbsent
        expr: absent(up{job=~"hindsight.*"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No Hindsight server answers a scrape."
          runbook_url: docs/operations.md#hindsightabsent

      - alert: HindsightDown
        expr: up{job=~"hindsight.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer a scrape."
          runbook_url: docs/operations.md#hindsightdown

      - alert: HindsightRestarting
        expr: changes(process_start_time_seconds[15m]) > 2 and on (job, instance) hindsight_workers
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in 15 minutes."
          runbook_url: docs/operations.md#hindsightrestarting

      # The wait is longer than the rate's window, so that one match's burst of retries does not page.
      - alert: HindsightCallsFailing
        expr: |
          job:hindsight_failed_calls:rate5m / job:hindsight_calls:rate5m > 0.05
          and job:hindsight_failed_calls:rate5m * 300 >= 3
        for: 6m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to {{ $labels.job }} end in an error."
          runbook_url: docs/operations.md#hindsightcallsfailing

      # The second condition counts the minutes at which a rate5m showed a loss. One loss shows in five, so it takes
      # three. A count of calls would not do, since one match that cannot resume fails many calls in a few seconds.
      - alert: HindsightMatchesLost
        expr: |
          sum_over_time(job:hindsight_lost_matches:rate5m[30m])
            / sum_over_time(job:hindsight_ended_matches:rate5m[30m]) > 0.005
          and count_over_time((job:hindsight_lost_matches:rate5m * 300 > 0.5)[1h:1m]) > 10
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has lost {{ $value | humanizePercentage }} of its matches in half an hour."
          runbook_url: docs/operations.md#hindsightmatcheslost

      - alert: HindsightTokensRefused
        expr: |
          sum by (job) (rate(grpc_server_handled_total{
            grpc_service="hindsight.v1.CombatService", grpc_code="Unauthenticated"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} keeps refusing calls for a missing or wrong token."
          runbook_url: docs/operations.md#hindsighttokensrefused

  - name: hindsight.capacity
    rules:
      # A player can slow one match by flooding it, which takes thousands of commands a frame. So this pages only if
      # there are more slow frames than one match can have, or too few commands for each to be a flood.
      - alert: HindsightFramesOverBudget
        expr: |
          instance:hindsight_frame_processing_seconds:p99_5m > scalar(max(hindsight:tick_budget:seconds))
          and (instance:hindsight_slow_frames:rate5m > 120
            or instance:hindsight_commands:rate5m / instance:hindsight_slow_frames:rate5m < 500)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "One frame in a hundred on {{ $labels.instance }} takes longer than a tick."
          runbook_url: docs/operations.md#hindsightframesoverbudget

      - alert: HindsightFramesSlow
        expr: instance:hindsight_frame_processing_seconds:p99_5m > scalar(max(hindsight:tick_budget:seconds)) / 4
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One frame in a hundred on {{ $labels.instance }} takes over a quarter of a tick."
          runbook_url: docs/operations.md#hindsightframesslow

      - alert: HindsightWorkersBusy
        expr: instance:hindsight_workers:utilisation5m > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its workers' time."
          runbook_url: docs/operations.md#hindsightworkersbusy

      - alert: HindsightNearMatchLimit
        expr: instance:hindsight_matches:utilisation > 0.85
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is at {{ $value | humanizePercentage }} of --max-matches."
          runbook_url: docs/operations.md#hindsightnearmatchlimit

      - alert: HindsightNearFileLimit
        expr: process_open_fds / process_max_fds > 0.85 and on (job, instance) hindsight_workers
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its file descriptors."
          runbook_url: docs/operations.md#hindsightnearfilelimit

      - alert: HindsightLimitReached
        expr: sum by (job, limit) (increase(hindsight_limits_reached_total{limit!~".+-timeout-seconds"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has refused work because of --{{ $labels.limit }}."
          runbook_url: docs/operations.md#hindsightlimitreached

  - name: hindsight.fairness
    rules:
      - alert: HindsightRewindsClamped
        expr: job:hindsight_clamped_commands:ratio_rate5m > 0.1 and job:hindsight_commands:rate5m > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the commands to {{ $labels.job }} have their time moved."
          runbook_url: docs/operations.md#hindsightrewindsclamped

      - alert: HindsightPlayersRefused
        expr: |
          job:hindsight_refused_player_seconds:rate5m / job:hindsight_player_seconds:rate5m > 0.05
          and job:hindsight_refused_player_seconds:rate5m > 3
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the active players on {{ $labels.job }} have commands refused."
          runbook_url: docs/operations.md#hindsightplayersrefused

      # One cheat can send most of a job's commands.
      - alert: HindsightShotsRefused
        expr: job:hindsight_unfair_commands:ratio_rate5m > 0.05 and job:hindsight_commands:rate5m > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the commands to {{ $labels.job }} break a fairness rule."
          runbook_url: docs/operations.md#hindsightshotsrefused

      - alert: HindsightCommandsInvalid
        expr: job:hindsight_invalid_commands:ratio_rate5m > 0.01 and job:hindsight_commands:rate5m > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the commands to {{ $labels.job }} do not fit the ruleset."
          runbook_url: docs/operations.md#hindsightcommandsinvalid

      - alert: HindsightFramePartsSkipped
        expr: job:hindsight_skipped_per_frame:ratio_rate5m > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} keeps skipping bad poses, spawns, despawns, deaths or frame times."
          runbook_url: docs/operations.md#hindsightframepartsskipped

  - name: hindsight.upkeep
    rules:
      - alert: HindsightReloadFailed
        expr: hindsight_content_broken_files > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot load {{ $value }} of its files."
          runbook_url: docs/operations.md#hindsightreloadfailed

      - alert: HindsightRecordingsLost
        expr: sum by (job, instance, reason) (increase(hindsight_recording_losses_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Recordings on {{ $labels.instance }} stop early ({{ $labels.reason }})."
          runbook_url: docs/operations.md#hindsightrecordingslost

      - alert: HindsightLogBlocked
        expr: sum by (job, instance) (increase(hindsight_log_lines_dropped_total{reason="blocked"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops log lines because its standard error is blocked."
          runbook_url: docs/operations.md#hindsightlogblocked

      - alert: HindsightLevelChanged
        expr: sum by (job) (increase(hindsight_level_changes_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Matches on {{ $labels.job }} have gone on under another version of their level."
          runbook_url: docs/operations.md#hindsightlevelchanged

      - alert: HindsightEnginesMixed
        expr: count by (job) (count by (job, engine_version) (hindsight_build_info)) > 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has run {{ $value }} engine versions side by side for an hour."
          runbook_url: docs/operations.md#hindsightenginesmixed
