rule_files: [rules.yml, alerts.yml]
evaluation_interval: 1m
group_eval_order: [hindsight.rules, hindsight.capacity]

tests:
  - name: Frames longer than a tick page, whatever the other replicas do
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+900x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.005"}'
        values: 0+900x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+900x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+1000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+1000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="b",le="0.001"}'
        values: 0+99000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="b",le="0.005"}'
        values: 0+99000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="b",le="0.01"}'
        values: 0+99000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="b",le="0.025"}'
        values: 0+99000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="b",le="+Inf"}'
        values: 0+99000x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+600x15
    alert_rule_test:
      - {alertname: HindsightFramesOverBudget, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightFramesOverBudget
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight, instance: a}
            exp_annotations:
              summary: "One frame in a hundred on a takes longer than a tick."
              runbook_url: docs/operations.md#hindsightframesoverbudget

  - name: One flooded match among ten only warns
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+34560x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+34560x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+38400x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+38400x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+30000x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+61440000x15
    alert_rule_test:
      - {alertname: HindsightFramesOverBudget, eval_time: 12m, exp_alerts: []}
      - alertname: HindsightFramesSlow
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "One frame in a hundred on a takes over a quarter of a tick."
              runbook_url: docs/operations.md#hindsightframesslow

  - name: A sidecar that is flooded for one frame a second only warns
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+3780x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+3780x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+3840x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+3840x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+3000x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+960000x15
    alert_rule_test:
      - {alertname: HindsightFramesOverBudget, eval_time: 12m, exp_alerts: []}
      - alertname: HindsightFramesSlow
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "One frame in a hundred on a takes over a quarter of a tick."
              runbook_url: docs/operations.md#hindsightframesslow

  - name: One flooded match does not page at the most slow frames that it can have
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+0x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+0x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+6000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+6000x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+48000000x15
    alert_rule_test:
      - {alertname: HindsightFramesOverBudget, eval_time: 12m, exp_alerts: []}

  - name: As many slow frames with no flood page
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+34560x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+34560x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+38400x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+38400x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+30000x15
    alert_rule_test:
      - alertname: HindsightFramesOverBudget
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight, instance: a}
            exp_annotations:
              summary: "One frame in a hundred on a takes longer than a tick."
              runbook_url: docs/operations.md#hindsightframesoverbudget

  - name: A flood does not hide an overloaded server
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+364800x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+364800x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+384000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+384000x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+300000x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+61440000x15
    alert_rule_test:
      - alertname: HindsightFramesOverBudget
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight, instance: a}
            exp_annotations:
              summary: "One frame in a hundred on a takes longer than a tick."
              runbook_url: docs/operations.md#hindsightframesoverbudget

  - name: Frames of half a tick only warn
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+900x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.005"}'
        values: 0+900x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+1000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+1000x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+1000x15
    alert_rule_test:
      - {alertname: HindsightFramesSlow, eval_time: 9m, exp_alerts: []}
      - alertname: HindsightFramesSlow
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "One frame in a hundred on a takes over a quarter of a tick."
              runbook_url: docs/operations.md#hindsightframesslow
      - {alertname: HindsightFramesOverBudget, eval_time: 12m, exp_alerts: []}

  - name: An idle server is not slow
    interval: 1m
    input_series:
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.001"}'
        values: 0+0x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.005"}'
        values: 0+0x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.01"}'
        values: 0+0x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="0.025"}'
        values: 0+0x15
      - series: 'hindsight_frame_processing_seconds_bucket{job="hindsight",instance="a",le="+Inf"}'
        values: 0+0x15
    alert_rule_test:
      - {alertname: HindsightFramesSlow, eval_time: 12m, exp_alerts: []}

  - name: CPU is measured against the number of workers
    interval: 1m
    input_series:
      - series: 'process_cpu_seconds_total{job="hindsight",instance="a"}'
        values: 0+108x20
      - series: 'hindsight_workers{job="hindsight",instance="a"}'
        values: 2x20
      - series: 'process_cpu_seconds_total{job="hindsight",instance="b"}'
        values: 0+108x20
      - series: 'hindsight_workers{job="hindsight",instance="b"}'
        values: 8x20
    alert_rule_test:
      - {alertname: HindsightWorkersBusy, eval_time: 9m, exp_alerts: []}
      - alertname: HindsightWorkersBusy
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a uses 90% of its workers' time."
              runbook_url: docs/operations.md#hindsightworkersbusy

  - name: A replica that stays nearly full warns, and one that peaks does not
    interval: 1m
    input_series:
      - series: 'hindsight_matches{job="hindsight",instance="a"}'
        values: 90x10
      - series: 'hindsight_matches_limit{job="hindsight",instance="a"}'
        values: 100x10
      - series: 'hindsight_matches{job="hindsight",instance="b"}'
        values: 50x5 99x4
      - series: 'hindsight_matches_limit{job="hindsight",instance="b"}'
        values: 100x10
    alert_rule_test:
      - alertname: HindsightNearMatchLimit
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a is at 90% of --max-matches."
              runbook_url: docs/operations.md#hindsightnearmatchlimit

  - name: Only Hindsight's file descriptors count
    interval: 1m
    input_series:
      - series: 'process_open_fds{job="hindsight",instance="a"}'
        values: 900x10
      - series: 'process_max_fds{job="hindsight",instance="a"}'
        values: 1000x10
      - series: 'hindsight_workers{job="hindsight",instance="a"}'
        values: 2x10
      - series: 'process_open_fds{job="chat",instance="c"}'
        values: 999x10
      - series: 'process_max_fds{job="chat",instance="c"}'
        values: 1000x10
    alert_rule_test:
      - {alertname: HindsightNearFileLimit, eval_time: 3m, exp_alerts: []}
      - alertname: HindsightNearFileLimit
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a uses 90% of its file descriptors."
              runbook_url: docs/operations.md#hindsightnearfilelimit

  - name: One refusal names its flag and then clears, and timeouts are left out
    interval: 1m
    input_series:
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="max-actors"}'
        values: 0x4 1x20
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="idle-timeout-seconds"}'
        values: 0+1x25
    alert_rule_test:
      - alertname: HindsightLimitReached
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, limit: max-actors, job: hindsight}
            exp_annotations:
              summary: "hindsight has refused work because of --max-actors."
              runbook_url: docs/operations.md#hindsightlimitreached
      - {alertname: HindsightLimitReached, eval_time: 20m, exp_alerts: []}
