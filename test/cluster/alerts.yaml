# For promtool. The series are as the release "docai" in the namespace "prod" gives them.
rule_files: [rules.yaml]
tests:
  - name: a healthy release, beside another that is not
    interval: 1m
    input_series:
      - { series: 'docai_clickhouse_up{namespace="prod",job="docai-controller"}', values: 1x600 }
      - {
          series: 'docai_oldest_pending_age_seconds{namespace="prod",job="docai-controller",bucket="inbox"}',
          values: 90x600,
        }
      - {
          series: 'docai_sweep_drift{namespace="prod",job="docai-controller",bucket="inbox",kind="missing"}',
          values: 5x20 0x580,
        }
      - {
          series: 'docai_last_sweep_timestamp_seconds{namespace="prod",job="docai-controller",bucket="inbox"}',
          values: 0+60x600,
        }
      - {
          series: 'docai_dead_letters{namespace="prod",job="other-controller",bucket="b",cause="timed-out"}',
          values: 1x600,
        }
      - { series: 'docai_hand_offs{namespace="prod",job="docai-controller",state="waiting"}', values: 3x600 }
    promql_expr_test:
      - { expr: 'count(count_over_time(ALERTS{alertstate="firing"}[10h]))', eval_time: 590m, exp_samples: [] }
  - name: a release with every fault
    interval: 1m
    input_series:
      - { series: 'docai_clickhouse_up{namespace="prod",job="docai-controller"}', values: 0x600 }
      - {
          series: 'docai_oldest_pending_age_seconds{namespace="prod",job="docai-controller",bucket="inbox"}',
          values: 0+60x600,
        }
      - {
          series: 'docai_sweep_drift{namespace="prod",job="docai-controller",bucket="inbox",kind="missing"}',
          values: 5x600,
        }
      - {
          series: 'docai_last_sweep_timestamp_seconds{namespace="prod",job="docai-controller",bucket="inbox"}',
          values: 0x600,
        }
      - {
          series: 'docai_dead_letters{namespace="prod",job="docai-controller",bucket="inbox",cause="timed-out"}',
          values: 1x600,
        }
      - { series: 'docai_hand_offs{namespace="prod",job="docai-controller",state="postponed"}', values: 3x600 }
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 590m
        exp_samples:
          - { labels: '{alertname="DocaiDown"}', value: 1 }
          - { labels: '{alertname="DocaiFilesWaiting"}', value: 1 }
          - { labels: '{alertname="DocaiDeadLetters"}', value: 1 }
          - { labels: '{alertname="DocaiHandOffsStuck"}', value: 1 }
          - { labels: '{alertname="DocaiEventsMissed"}', value: 1 }
          - { labels: '{alertname="DocaiSweepStale"}', value: 1 }
    alert_rule_test:
      - alertname: DocaiDeadLetters
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, bucket: inbox, cause: timed-out }
            exp_annotations:
              summary: Files in inbox have failed with timed-out.
              runbook_url: docs/operations.md#files-have-failed
