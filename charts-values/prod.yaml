# Durable events, batches, and replicated tables that an administrator creates. Replace the example.com names.
image:
  repository: registry.example.com/docai

bucket: documents
s3:
  endpoint: https://minio.example.com
  existingSecret: docai-s3
clickhouse:
  url: https://clickhouse.example.com:8443
  database: docai
  cluster: default
  migrate: false
  existingSecret: docai-clickhouse

dispatch: batched
batches:
  maxConcurrent: 16

events:
  source: webhook
  webhook:
    existingSecret: docai-webhook

eventBus:
  replicas: 3
  persistence: { volumeSize: 5Gi }

workflows:
  retries: 5

textExtraction:
  resources: { requests: { cpu: '1', memory: 1Gi } }
