# Production's route for events, on one ClickHouse server that docai migrates itself. Replace the example.com names.
image:
  repository: registry.example.com/docai

bucket: documents-staging
s3:
  endpoint: https://minio.staging.example.com
  existingSecret: docai-s3
clickhouse:
  url: https://clickhouse.staging.example.com:8443
  database: docai_staging
  existingSecret: docai-clickhouse

events:
  source: webhook
  webhook:
    existingSecret: docai-webhook

eventBus:
  persistence: { volumeSize: 1Gi }
