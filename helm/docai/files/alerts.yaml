groups:
  - name: docai
    rules:
      - alert: DocaiDown
        expr: absent(docai_clickhouse_up{RELEASE} == 1)
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The controller is down, or cannot read ClickHouse.
          runbook_url: RUNBOOK#the-controller-or-clickhouse-is-down
      - alert: DocaiFilesWaiting
        expr: max by (bucket) (docai_oldest_pending_age_seconds{RELEASE}) > 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A file in {{ $labels.bucket }} has been pending for over an hour.
          runbook_url: RUNBOOK#files-stay-pending
      - alert: DocaiDeadLetters
        expr: sum by (bucket, cause) (docai_dead_letters{RELEASE}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Files in {{ $labels.bucket }} have failed with {{ $labels.cause }}.
          runbook_url: RUNBOOK#files-have-failed
      - alert: DocaiHandOffsStuck
        expr: sum(docai_hand_offs{RELEASE,state!="waiting"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The receiver of hand-offs has not taken some messages for half an hour.
          runbook_url: RUNBOOK#the-receiver-gets-no-messages
      - alert: DocaiEventsMissed
        expr: sum by (bucket) (docai_sweep_drift{RELEASE,kind!="unfinished"}) > 0
        for: 45m
        labels: { severity: warning }
        annotations:
          summary: Sweep after sweep finds changes in {{ $labels.bucket }} that no event told of.
          runbook_url: RUNBOOK#uploads-start-nothing
      - alert: DocaiSweepStale
        expr: time() - max by (bucket) (docai_last_sweep_timestamp_seconds{RELEASE}) > 8 * 3600
        labels: { severity: warning }
        annotations:
          summary: No sweep of {{ $labels.bucket }} has run to its end for eight hours.
          runbook_url: RUNBOOK#the-sweep-fails
