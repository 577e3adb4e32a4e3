# For `promtool test rules`, beside a rules.yaml: the plain file, or the chart's for the release blockferry in the namespace data.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: a backfill that gains raises nothing
    interval: 1m
    input_series:
      - {series: 'blockferry_problems_seconds_since_review{namespace="data", service="blockferry"}', values: 1x60}
      - {series: 'blockferry_table_blocks_behind{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 900000-1000x60}
      - {series: 'blockferry_table_seconds_behind{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 9000000-12000x60}
      - {series: 'blockferry_table_seconds_since_progress{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 2x60}
      - {series: 'blockferry_table_seconds_since_source_advanced{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 0+60x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 60m, exp_samples: []}

  - name: Snowflake's default commit interval raises nothing
    interval: 1m
    input_series:
      - {series: 'blockferry_problems_seconds_since_review{namespace="data", service="blockferry"}', values: 1x30}
      - {series: 'blockferry_table_blocks_behind{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 5+5x30}
      - {series: 'blockferry_table_seconds_behind{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 60+60x30}
      - {series: 'blockferry_table_seconds_since_progress{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 60+60x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: blocks that wait by design, under append or after a quiet time, raise nothing until they are overdue
    interval: 1m
    input_series:
      - {series: 'blockferry_problems_seconds_since_review{namespace="data", service="blockferry"}', values: 1x120}
      - {series: 'blockferry_table_blocks_behind{namespace="data", service="blockferry-worker", job_id="1", table="held"}', values: 5+5x120}
      - {series: 'blockferry_table_seconds_behind{namespace="data", service="blockferry-worker", job_id="1", table="held"}', values: 0+60x120}
      - {series: 'blockferry_table_seconds_since_progress{namespace="data", service="blockferry-worker", job_id="1", table="held"}', values: 0+60x120}
      - {series: 'blockferry_table_planned_wait_seconds{namespace="data", service="blockferry-worker", job_id="1", table="held"}', values: 5400x120}
      - {series: 'blockferry_table_blocks_behind{namespace="data", service="blockferry-worker", job_id="2", table="quiet"}', values: 0x60 1x30 0x30}
      - {series: 'blockferry_table_seconds_behind{namespace="data", service="blockferry-worker", job_id="2", table="quiet"}', values: 0x60 0+60x30 0x30}
      - {series: 'blockferry_table_seconds_since_progress{namespace="data", service="blockferry-worker", job_id="2", table="quiet"}', values: 0+60x91 0+60x29}
      - {series: 'blockferry_table_planned_wait_seconds{namespace="data", service="blockferry-worker", job_id="2", table="quiet"}', values: 1800x120}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 90m, exp_samples: []}
      - expr: count by (alertname, table) (ALERTS{alertstate="firing"})
        eval_time: 110m
        exp_samples:
          - {labels: '{alertname="BlockferryTableStalled", table="held"}', value: 1}
          - {labels: '{alertname="BlockferryTableLagging", table="held"}', value: 1}

  - name: a blocked destination is a stall, and an idle source is not
    interval: 1m
    input_series:
      - {series: 'blockferry_problems_seconds_since_review{namespace="data", service="blockferry"}', values: 1x60}
      - {series: 'blockferry_table_blocks_behind{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 5+5x60}
      - {series: 'blockferry_table_seconds_behind{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 0+60x60}
      - {series: 'blockferry_table_seconds_since_progress{namespace="data", service="blockferry-worker", job_id="1", table="logs"}', values: 0+60x60}
      - {series: 'blockferry_table_blocks_behind{namespace="data", service="blockferry-worker", job_id="2", table="blocks"}', values: 0x60}
      - {series: 'blockferry_table_seconds_since_progress{namespace="data", service="blockferry-worker", job_id="2", table="blocks"}', values: 0+60x60}
      - {series: 'blockferry_table_seconds_since_source_advanced{namespace="data", service="blockferry-worker", job_id="2", table="blocks"}', values: 0+60x60}
    promql_expr_test:
      - expr: count by (alertname, table) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="BlockferryTableStalled", table="logs"}', value: 1}
          - {labels: '{alertname="BlockferryTableLagging", table="logs"}', value: 1}
          - {labels: '{alertname="BlockferrySourceIdle", table="blocks"}', value: 1}

  - name: a problem is one alert at once, however many controllers report it, and information is none
    interval: 1m
    input_series:
      - {series: 'blockferry_problems_seconds_since_review{namespace="data", service="blockferry"}', values: 1x5}
      - {series: 'blockferry_problem{namespace="data", service="blockferry", pod="a", severity="warning", code="SOURCE_GAP", export="usdc", job_id="1", table="logs"}', values: 1 1 stale}
      - {series: 'blockferry_problem{namespace="data", service="blockferry", pod="b", severity="warning", code="SOURCE_GAP", export="usdc", job_id="1", table="logs"}', values: 1 1 stale}
      - {series: 'blockferry_problem{namespace="data", service="blockferry", pod="a", severity="critical", code="TABLE_DIFFERS", job_id="2", table="blocks"}', values: 1 1 stale}
      - {series: 'blockferry_problem{namespace="data", service="blockferry", pod="a", severity="info", code="CHECKS_LOWERED", job_id="2", table="blocks"}', values: 1x5}
    alert_rule_test:
      - alertname: BlockferryProblem
        eval_time: 0m
        exp_alerts:
          - exp_labels: {namespace: data, severity: warning, code: SOURCE_GAP, export: usdc, job_id: "1", table: logs}
            exp_annotations:
              summary: SOURCE_GAP in table logs of export usdc
              description: "`blockferry status` gives the cause and the next step."
          - exp_labels: {namespace: data, severity: critical, code: TABLE_DIFFERS, job_id: "2", table: blocks}
            exp_annotations:
              summary: TABLE_DIFFERS in table blocks of job 2
              description: "`blockferry status` gives the cause and the next step."
      - {alertname: BlockferryProblem, eval_time: 3m, exp_alerts: []}

  - name: faults of the fleet
    interval: 1m
    input_series:
      - {series: 'blockferry_problems_seconds_since_review{namespace="data", service="blockferry"}', values: 0+60x30}
      - {series: 'blockferry_webhook_seconds_waiting{namespace="data", service="blockferry"}', values: 0+60x30}
      - {series: 'blockferry_worker_lease_valid{namespace="data", service="blockferry-worker", pod="a"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BlockferryControllerDown"}', value: 1}
          - {labels: '{alertname="BlockferryWebhookFailing"}', value: 1}
          - {labels: '{alertname="BlockferryWorkerCutOff"}', value: 1}
