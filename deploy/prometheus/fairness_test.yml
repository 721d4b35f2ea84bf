rule_files: [rules.yml, alerts.yml]
evaluation_interval: 1m
group_eval_order: [hindsight.rules, hindsight.fairness]

tests:
  - name: A surge of clamps warns
    interval: 1m
    input_series:
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+600x15
      - series: 'hindsight_rewind_clamps_total{job="hindsight",instance="a",limit="window"}'
        values: 0+90x15
      - series: 'hindsight_rewind_clamps_total{job="hindsight",instance="a",limit="latency"}'
        values: 0+30x15
      - series: 'hindsight_rewind_clamps_total{job="hindsight",instance="a",limit="match_start"}'
        values: 0+300x15
    alert_rule_test:
      - {alertname: HindsightRewindsClamped, eval_time: 9m, exp_alerts: []}
      - alertname: HindsightRewindsClamped
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "20% of the commands to hindsight have their time moved."
              runbook_url: docs/operations.md#hindsightrewindsclamped

  - name: A surge of refused shots warns
    interval: 1m
    input_series:
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+540x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+30x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="bad_origin"}'
        values: 0+30x15
    alert_rule_test:
      - {alertname: HindsightShotsRefused, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightShotsRefused
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "10% of the commands to hindsight break a fairness rule."
              runbook_url: docs/operations.md#hindsightshotsrefused

  - name: Many players refused at once page, though no one sidecar has many
    interval: 1m
    input_series:
      - series: 'hindsight_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+600x15
      - series: 'hindsight_refused_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+120x15
      - series: 'hindsight_player_seconds_total{job="hindsight",instance="b"}'
        values: 0+600x15
      - series: 'hindsight_refused_player_seconds_total{job="hindsight",instance="b"}'
        values: 0+120x15
    alert_rule_test:
      - {alertname: HindsightPlayersRefused, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightPlayersRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "20% of the active players on hindsight have commands refused."
              runbook_url: docs/operations.md#hindsightplayersrefused

  - name: One cheat warns and does not page, even with nobody else playing
    interval: 1m
    input_series:
      - series: 'hindsight_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+60x15
      - series: 'hindsight_refused_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+60x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+600x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+59400x15
    alert_rule_test:
      - {alertname: HindsightPlayersRefused, eval_time: 12m, exp_alerts: []}
      - alertname: HindsightShotsRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "99% of the commands to hindsight break a fairness rule."
              runbook_url: docs/operations.md#hindsightshotsrefused

  - name: Twenty cheats among two thousand players do not page
    interval: 1m
    input_series:
      - series: 'hindsight_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+120000x15
      - series: 'hindsight_refused_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+1200x15
    alert_rule_test:
      - {alertname: HindsightPlayersRefused, eval_time: 12m, exp_alerts: []}

  - name: A minute's lag for everyone does not page
    interval: 1m
    input_series:
      - series: 'hindsight_player_seconds_total{job="hindsight",instance="a"}'
        values: 0+6000x15
      - series: 'hindsight_refused_player_seconds_total{job="hindsight",instance="a"}'
        values: 0x5 6000x9
    alert_rule_test:
      - {alertname: HindsightPlayersRefused, eval_time: 8m, exp_alerts: []}
      - {alertname: HindsightPlayersRefused, eval_time: 10m, exp_alerts: []}
      - {alertname: HindsightPlayersRefused, eval_time: 11m, exp_alerts: []}
      - {alertname: HindsightPlayersRefused, eval_time: 12m, exp_alerts: []}

  - name: Ordinary play raises nothing
    interval: 1m
    input_series:
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+600x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="out_of_ammo"}'
        values: 0+200x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="unknown_actor"}'
        values: 0+50x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="malformed"}'
        values: 0+0x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_fast"}'
        values: 0+6x15
      - series: 'hindsight_rewind_clamps_total{job="hindsight",instance="a",limit="window"}'
        values: 0+12x15
    alert_rule_test:
      - {alertname: HindsightShotsRefused, eval_time: 14m, exp_alerts: []}
      - {alertname: HindsightRewindsClamped, eval_time: 14m, exp_alerts: []}
      - {alertname: HindsightCommandsInvalid, eval_time: 14m, exp_alerts: []}

  - name: One lagging player on an empty server is no surge
    interval: 1m
    input_series:
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+10x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="too_late"}'
        values: 0+10x15
      - series: 'hindsight_rewind_clamps_total{job="hindsight",instance="a",limit="window"}'
        values: 0+20x15
    alert_rule_test:
      - {alertname: HindsightShotsRefused, eval_time: 14m, exp_alerts: []}
      - {alertname: HindsightRewindsClamped, eval_time: 14m, exp_alerts: []}

  - name: A game that is ahead of its ruleset warns
    interval: 1m
    input_series:
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="accepted"}'
        values: 0+570x15
      - series: 'hindsight_commands_total{job="hindsight",instance="a",outcome="unknown_weapon"}'
        values: 0+30x15
    alert_rule_test:
      - alertname: HindsightCommandsInvalid
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "5% of the commands to hindsight do not fit the ruleset."
              runbook_url: docs/operations.md#hindsightcommandsinvalid

  - name: A pose skipped in every frame warns, and a stray one does not
    interval: 1m
    input_series:
      - series: 'hindsight_frames_total{job="hindsight",instance="a"}'
        values: 0+3840x15
      - series: 'hindsight_skipped_total{job="hindsight",instance="a",kind="pose"}'
        values: 0+3840x15
      - series: 'hindsight_frames_total{job="hindsight-test",instance="b"}'
        values: 0+3840x15
      - series: 'hindsight_skipped_total{job="hindsight-test",instance="b",kind="pose"}'
        values: 0+2x15
    alert_rule_test:
      - alertname: HindsightFramePartsSkipped
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "hindsight keeps skipping bad poses, spawns, despawns, deaths or frame times."
              runbook_url: docs/operations.md#hindsightframepartsskipped

  - name: A clock that keeps stepping back warns, and what a limit cuts is left to its own alert
    interval: 1m
    input_series:
      - series: 'hindsight_frames_total{job="hindsight",instance="a"}'
        values: 0+3840x15
      - series: 'hindsight_skipped_total{job="hindsight",instance="a",kind="time"}'
        values: 0+384x15
      - series: 'hindsight_frames_total{job="hindsight-test",instance="b"}'
        values: 0+3840x15
      - series: 'hindsight_skipped_total{job="hindsight-test",instance="b",kind="work"}'
        values: 0+3840x15
      - series: 'hindsight_skipped_total{job="hindsight-test",instance="b",kind="history"}'
        values: 0+3840x15
    alert_rule_test:
      - alertname: HindsightFramePartsSkipped
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "hindsight keeps skipping bad poses, spawns, despawns, deaths or frame times."
              runbook_url: docs/operations.md#hindsightframepartsskipped
