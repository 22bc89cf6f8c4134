# A cluster on one machine, with MinIO and ClickHouse in the namespace "default" and an image built locally.
image:
  repository: localhost/docai
  tag: dev
  pullPolicy: Never

bucket: documents
s3:
  endpoint: http://minio.default.svc:9000
  existingSecret: docai-s3
clickhouse:
  url: http://clickhouse.default.svc:8123
  existingSecret: docai-clickhouse

workflows:
  maxConcurrent: 6
  retries: 1
  retryBackoff: 2s
  keepSucceededSeconds: 3600

batches:
  maxConcurrent: 3

# Small requests, so that several files fit on one node at once.
setupSteps:
  resources: { requests: { cpu: 25m } }
sweep:
  resources: { requests: { cpu: 25m } }
textExtraction:
  resources: { requests: { cpu: 100m, memory: 256Mi } }
textClassification:
  resources: { requests: { cpu: 25m } }
signatureDetection:
  resources: { requests: { cpu: 50m, memory: 256Mi } }
stepDefaults:
  resources: { requests: { cpu: 25m, memory: 128Mi } }
fieldExtraction:
  resources: { requests: { cpu: 25m, memory: 128Mi } }
indexing:
  resources: { requests: { cpu: 50m, memory: 256Mi } }
