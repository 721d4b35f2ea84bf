rule_files: [rules.yml, alerts.yml]
evaluation_interval: 1m
group_eval_order: [hindsight.rules, hindsight.upkeep]

tests:
  - name: A broken file warns for as long as it is broken
    interval: 1m
    input_series:
      - series: 'hindsight_content_broken_files{job="hindsight",instance="a"}'
        values: 0 1x30 0x5
    alert_rule_test:
      - {alertname: HindsightReloadFailed, eval_time: 2m, exp_alerts: []}
      - alertname: HindsightReloadFailed
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a cannot load 1 of its files."
              runbook_url: docs/operations.md#hindsightreloadfailed
      - {alertname: HindsightReloadFailed, eval_time: 34m, exp_alerts: []}

  - name: A lost recording gives its reason
    interval: 1m
    input_series:
      - series: 'hindsight_recording_losses_total{job="hindsight",instance="a",reason="over_budget"}'
        values: 0x4 1x5
      - series: 'hindsight_recording_losses_total{job="hindsight",instance="a",reason="write_failed"}'
        values: 0x10
    alert_rule_test:
      - {alertname: HindsightRecordingsLost, eval_time: 3m, exp_alerts: []}
      - alertname: HindsightRecordingsLost
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, reason: over_budget, job: hindsight, instance: a}
            exp_annotations:
              summary: "Recordings on a stop early (over_budget)."
              runbook_url: docs/operations.md#hindsightrecordingslost

  - name: A rollout that stalls between engines warns
    interval: 1m
    input_series:
      - series: 'hindsight_build_info{job="hindsight",instance="a",version="1.0.0",engine_version="1"}'
        values: 1x70
      - series: 'hindsight_build_info{job="hindsight",instance="b",version="2.0.0",engine_version="2"}'
        values: 1x70
    alert_rule_test:
      - {alertname: HindsightEnginesMixed, eval_time: 30m, exp_alerts: []}
      - alertname: HindsightEnginesMixed
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "hindsight has run 2 engine versions side by side for an hour."
              runbook_url: docs/operations.md#hindsightenginesmixed

  - name: Releases with one engine may mix
    interval: 1m
    input_series:
      - series: 'hindsight_build_info{job="hindsight",instance="a",version="1.0.0",engine_version="1"}'
        values: 1x70
      - series: 'hindsight_build_info{job="hindsight",instance="b",version="1.0.1",engine_version="1"}'
        values: 1x70
    alert_rule_test:
      - {alertname: HindsightEnginesMixed, eval_time: 65m, exp_alerts: []}

  - name: A blocked log warns and then clears, and the rate limit does not warn
    interval: 1m
    input_series:
      - series: 'hindsight_log_lines_dropped_total{job="hindsight",instance="a",reason="blocked"}'
        values: 0x4 30x20
      - series: 'hindsight_log_lines_dropped_total{job="hindsight",instance="a",reason="rate"}'
        values: 0+500x25
    alert_rule_test:
      - {alertname: HindsightLogBlocked, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightLogBlocked
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a drops log lines because its standard error is blocked."
              runbook_url: docs/operations.md#hindsightlogblocked
      - {alertname: HindsightLogBlocked, eval_time: 20m, exp_alerts: []}

  - name: A changed level warns and then clears, and one that is handed over does not warn
    interval: 1m
    input_series:
      - series: 'hindsight_level_changes_total{job="hindsight",instance="a"}'
        values: 0x4 1x20
      - series: 'hindsight_level_handovers_total{job="hindsight",instance="a"}'
        values: 0+5x25
    alert_rule_test:
      - {alertname: HindsightLevelChanged, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightLevelChanged
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "Matches on hindsight have gone on under another version of their level."
              runbook_url: docs/operations.md#hindsightlevelchanged
      - {alertname: HindsightLevelChanged, eval_time: 20m, exp_alerts: []}
