rule_files: [rules.yml, alerts.yml]
evaluation_interval: 1m
group_eval_order: [hindsight.rules, hindsight.availability]

tests:
  - name: Losing 4% after a healthy hour pages in a quarter of an hour, and clears when it stops
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+25x60 1524+24x59 2965+25x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="InvalidArgument"}'
        values: 0x60 1+1x59 60x40
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 60m, exp_alerts: []}
      - alertname: HindsightMatchesLost
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 1.677% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost
      - alertname: HindsightMatchesLost
        eval_time: 110m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 4% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost
      - {alertname: HindsightCallsFailing, eval_time: 110m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 155m, exp_alerts: []}

  - name: Losing 1% after a healthy hour pages in half an hour
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+100x60 6099+99x59
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Internal"}'
        values: 0x60 1+1x59
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 60m, exp_alerts: []}
      - alertname: HindsightMatchesLost
        eval_time: 85m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 0.7419% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost
      - alertname: HindsightMatchesLost
        eval_time: 110m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 1% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost

  - name: A small fleet pages at its third loss
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+2x60
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="NotFound"}'
        values: 0x11 1x11 2x11 3x11 4x12
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 35m, exp_alerts: []}
      - alertname: HindsightMatchesLost
        eval_time: 37m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 3.727% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost

  - name: Losing one match in a thousand does not page
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+999x60
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="InvalidArgument"}'
        values: 0+1x60
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 60m, exp_alerts: []}

  - name: One stray failure does not page, even if no other match ends
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0x70
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Internal"}'
        values: 0 1x69
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 2m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 6m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 12m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 30m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 65m, exp_alerts: []}

  - name: One match that tries every replica before it is lost does not page
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+5x60
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="NotFound"}'
        values: 0x19 20 40x39
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 22m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 27m, exp_alerts: []}
      - {alertname: HindsightMatchesLost, eval_time: 45m, exp_alerts: []}
      - {alertname: HindsightCallsFailing, eval_time: 24m, exp_alerts: []}
      - {alertname: HindsightCallsFailing, eval_time: 25m, exp_alerts: []}
      - {alertname: HindsightCallsFailing, eval_time: 26m, exp_alerts: []}

  - name: Calls that are retried or cancelled are not losses
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+1x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Canceled"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Unavailable"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="FailedPrecondition"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Unauthenticated"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="ResourceExhausted"}'
        values: 0+900x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="max-matches"}'
        values: 0+700x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="idle-timeout-seconds"}'
        values: 0+130x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="setup-timeout-seconds"}'
        values: 0+70x40
      - series: 'hindsight_matches{job="hindsight",instance="b"}'
        values: 50x40
      - series: 'hindsight_matches_limit{job="hindsight",instance="b"}'
        values: 100x40
    alert_rule_test:
      - {alertname: HindsightMatchesLost, eval_time: 40m, exp_alerts: []}
      - {alertname: HindsightCallsFailing, eval_time: 40m, exp_alerts: []}

  - name: Calls that are retried or cancelled hide no losses
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+18x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="InvalidArgument"}'
        values: 0+2x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Canceled"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Unavailable"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="FailedPrecondition"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Unauthenticated"}'
        values: 0+2400x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="ResourceExhausted"}'
        values: 0+900x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="max-matches"}'
        values: 0+700x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="idle-timeout-seconds"}'
        values: 0+130x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="setup-timeout-seconds"}'
        values: 0+70x40
      - series: 'hindsight_matches{job="hindsight",instance="b"}'
        values: 50x40
      - series: 'hindsight_matches_limit{job="hindsight",instance="b"}'
        values: 100x40
    alert_rule_test:
      - alertname: HindsightMatchesLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 10% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost
      - alertname: HindsightCallsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "10% of the calls to hindsight end in an error."
              runbook_url: docs/operations.md#hindsightcallsfailing

  - name: A limit that ends a match is a loss, and a timeout beside it is not
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+24x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="ResourceExhausted"}'
        values: 0+6x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="idle-timeout-seconds"}'
        values: 0+5x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="max-message-mib"}'
        values: 0+1x40
    alert_rule_test:
      - alertname: HindsightMatchesLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 4% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost

  - name: A limit's losses need no series but the calls
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+24x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="ResourceExhausted"}'
        values: 0+1x40
    alert_rule_test:
      - alertname: HindsightMatchesLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 4% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost

  - name: Simulate neither adds to the losses nor hides them
    interval: 1m
    input_series:
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="OK"}'
        values: 0+24x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="Internal"}'
        values: 0+1x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="RunMatch",grpc_code="ResourceExhausted"}'
        values: 0x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="Simulate",grpc_code="OK"}'
        values: 0+5000x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="Simulate",grpc_code="InvalidArgument"}'
        values: 0+50x40
      - series: 'grpc_server_handled_total{job="hindsight",instance="a",grpc_service="hindsight.v1.CombatService",grpc_method="Simulate",grpc_code="ResourceExhausted"}'
        values: 0+50x40
      - series: 'hindsight_limits_reached_total{job="hindsight",instance="a",limit="max-matches"}'
        values: 0+50x40
      - series: 'hindsight_matches{job="hindsight",instance="b"}'
        values: 50x40
      - series: 'hindsight_matches_limit{job="hindsight",instance="b"}'
        values: 100x40
    alert_rule_test:
      - alertname: HindsightMatchesLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: hindsight}
            exp_annotations:
              summary: "hindsight has lost 4% of its matches in half an hour."
              runbook_url: docs/operations.md#hindsightmatcheslost
