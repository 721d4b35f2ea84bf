rule_files: [rules.yml, alerts.yml]
evaluation_interval: 1m
group_eval_order: [hindsight.rules, hindsight.availability]

tests:
  - name: One replica down is a warning, and another service's outage is nothing
    interval: 1m
    input_series:
      - series: 'up{job="hindsight",instance="a"}'
        values: 1x4 0x10
      - series: 'up{job="hindsight",instance="b"}'
        values: 1x15
      - series: 'up{job="chat",instance="c"}'
        values: 0x15
    alert_rule_test:
      - {alertname: HindsightDown, eval_time: 6m, exp_alerts: []}
      - alertname: HindsightDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a does not answer a scrape."
              runbook_url: docs/operations.md#hindsightdown
      - {alertname: HindsightAbsent, eval_time: 8m, exp_alerts: []}

  - name: Every replica down pages
    interval: 1m
    input_series:
      - series: 'up{job="hindsight",instance="a"}'
        values: 1x4 0x10
      - series: 'up{job="chat",instance="c"}'
        values: 1x15
    alert_rule_test:
      - {alertname: HindsightAbsent, eval_time: 6m, exp_alerts: []}
      - alertname: HindsightAbsent
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No Hindsight server answers a scrape."
              runbook_url: docs/operations.md#hindsightabsent

  - name: Targets that vanish page too
    interval: 1m
    input_series:
      - series: 'up{job="hindsight",instance="a"}'
        values: 1x4 stale
    alert_rule_test:
      - {alertname: HindsightAbsent, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightAbsent
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No Hindsight server answers a scrape."
              runbook_url: docs/operations.md#hindsightabsent

  - name: Three restarts are a crash loop, and one is an upgrade
    interval: 1m
    input_series:
      - series: 'process_start_time_seconds{job="hindsight",instance="a"}'
        values: 1 1 2 2 3 3 4x5
      - series: 'hindsight_workers{job="hindsight",instance="a"}'
        values: 2x11
      - series: 'process_start_time_seconds{job="hindsight",instance="b"}'
        values: 1 1 2x9
      - series: 'hindsight_workers{job="hindsight",instance="b"}'
        values: 2x11
      - series: 'process_start_time_seconds{job="chat",instance="c"}'
        values: 1+1x11
    alert_rule_test:
      - alertname: HindsightRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight, instance: a}
            exp_annotations:
              summary: "a has restarted 3 times in 15 minutes."
              runbook_url: docs/operations.md#hindsightrestarting

  - name: A tenth of calls failing pages
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="OK"}'
        values: 0+18x15
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="InvalidArgument"}'
        values: 0+2x15
      - series: 'grpc_server_handled_total{job="chat",instance="a",grpc_service="chat.Rooms",grpc_code="Internal"}'
        values: 0+50x15
    alert_rule_test:
      - {alertname: HindsightCallsFailing, eval_time: 4m, exp_alerts: []}
      - alertname: HindsightCallsFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "10% of the calls to hindsight end in an error."
              runbook_url: docs/operations.md#hindsightcallsfailing

  - name: Drains and clients that leave are not failures
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="OK"}'
        values: 0+1x15
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="Canceled"}'
        values: 0+20x15
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="Unavailable"}'
        values: 0+20x15
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="Internal"}'
        values: 0x15
    alert_rule_test:
      - {alertname: HindsightCallsFailing, eval_time: 12m, exp_alerts: []}

  - name: A full replica's refusals page only when no other has room
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="b",grpc_service="hindsight.v1.CombatService",grpc_code="OK"}'
        values: 0+18x30
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="ResourceExhausted"}'
        values: 0+2x30
      - {series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="max-matches"}', values: 0+2x30}
      - {series: 'hindsight_matches_limit{job="hindsight",instance="a"}', values: 100x30}
      - {series: 'hindsight_matches_limit{job="hindsight",instance="b"}', values: 100x30}
      - {series: 'hindsight_matches{job="hindsight",instance="a"}', values: 100x30}
      - {series: 'hindsight_matches{job="hindsight",instance="b"}', values: 50x15 99x14}
    alert_rule_test:
      - {alertname: HindsightCallsFailing, eval_time: 14m, exp_alerts: []}
      - alertname: HindsightCallsFailing
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "10% of the calls to hindsight end in an error."
              runbook_url: docs/operations.md#hindsightcallsfailing

  - name: A trickle of failures on a quiet night does not page
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="OK"}'
        values: 0x15
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="NotFound"}'
        values: 0 0 1 1 1 2 2 2 3 3 3 4 4 4 5
    alert_rule_test:
      - {alertname: HindsightCallsFailing, eval_time: 12m, exp_alerts: []}

  - name: Wrong tokens warn and do not page
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="Unauthenticated"}'
        values: 0+30x15
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="Internal"}'
        values: 0x15
      - series: 'grpc_server_handled_total{job="hindsight-test",instance="a",grpc_service="hindsight.v1.CombatService",grpc_code="Unauthenticated"}'
        values: 0 5x14
    alert_rule_test:
      - alertname: HindsightTokensRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: hindsight}
            exp_annotations:
              summary: "hindsight keeps refusing calls for a missing or wrong token."
              runbook_url: docs/operations.md#hindsighttokensrefused
      - {alertname: HindsightCallsFailing, eval_time: 12m, exp_alerts: []}
