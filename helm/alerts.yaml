# Prometheus rules for Blockferry: list this file under rule_files. The chart's PrometheusRule is made from it, by adding
# labels within each metric's braces and replacing the three numbers of seconds.
# Rules drop the instance, so that an alert holds while its table moves between workers, and controllers count once.
groups:
  - name: blockferry
    rules:
      - alert: BlockferryProblem
        # The alert has the problem's severity, and no delay: a fault that passes by itself is no problem.
        expr: max by (namespace, severity, code, export, job_id, table) (blockferry_problem{severity!="info"}) > 0
        annotations:
          summary: >-
            {{ $labels.code }}{{ with $labels.table }} in table {{ . }}{{ end }}
            {{- with $labels.export }} of export {{ . }}{{ else }}{{ with $labels.job_id }} of job {{ . }}{{ end }}{{ end }}
          description: "`blockferry status` gives the cause and the next step."
      - alert: BlockferryControllerDown
        expr: absent(blockferry_problems_seconds_since_review{} < 60)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No controller answers and reaches the control database.
          description: Problems are not being reported.
      - alert: BlockferryWebhookFailing
        expr: max by (namespace) (blockferry_webhook_seconds_waiting{}) > 600
        labels: {severity: warning}
        annotations:
          summary: The webhook has accepted no message for ten minutes.
          description: A controller's log says why. The messages are kept, and sent in order.
      - alert: BlockferryWorkerCutOff
        expr: blockferry_worker_lease_valid{} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Worker {{ or $labels.pod $labels.instance }} cannot renew its lease.
          description: It runs no table until it reaches the control database again.
      - alert: BlockferryTableStalled
        # Blocks wait by design for the commit interval, and under append for the state heartbeat too.
        expr: >-
          max by (namespace, export, job_id, table) (
            blockferry_table_seconds_since_progress{} > 2100 and blockferry_table_blocks_behind{} > 0
            unless blockferry_table_seconds_behind{} <= blockferry_table_planned_wait_seconds{})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Table {{ $labels.table }} of job {{ $labels.job_id }} has blocks to write and commits none.
          description: Look for locks in the destination, and run `blockferry status`.
      - alert: BlockferryTableLagging
        # A backfill is far behind too, but gains.
        expr: >-
          max by (namespace, export, job_id, table) (
            blockferry_table_seconds_behind{} > 2400 and deriv(blockferry_table_blocks_behind{}[15m]) >= 0
            unless blockferry_table_seconds_behind{} <= blockferry_table_planned_wait_seconds{})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Table {{ $labels.table }} of job {{ $labels.job_id }} is behind its source and not catching up.
          description: Check the load of the destination and of the worker that `blockferry job progress {{ $labels.job_id }}` names.
      - alert: BlockferrySourceIdle
        # A chain may simply be quiet.
        expr: >-
          min by (namespace, export, job_id, table) (blockferry_table_seconds_since_source_advanced{}) > 1800
          and max by (namespace, export, job_id, table) (blockferry_table_blocks_behind{}) == 0
        for: 5m
        labels: {severity: info}
        annotations:
          summary: Table {{ $labels.table }} of job {{ $labels.job_id }} has caught up, and its source gets no new blocks.
          description: Unless the chain is quiet, check the program that writes the source.
