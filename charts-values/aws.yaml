# Amazon S3 from EKS: events through SQS, and a role in place of keys. Replace the names, and see docs/s3.md.
image:
  repository: registry.example.com/docai

bucket: example-documents
s3:
  endpoint: https://s3.eu-west-1.amazonaws.com
clickhouse:
  url: https://clickhouse.example.com:8443
  database: docai
  existingSecret: docai-clickhouse

# For IRSA. Pod Identity needs no annotation.
serviceAccounts:
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/docai

events:
  source: sqs
  sqs:
    queueUrl: https://sqs.eu-west-1.amazonaws.com/123456789012/docai
