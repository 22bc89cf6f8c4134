# Argo Workflows, Argo Events, the object store and ClickHouse must be there already: see docs/deploying.md.

image:
  # Goes before the repository, such as registry.example.com.
  registry: ''
  # Built from the Dockerfile of this repository.
  repository: docai
  # Default: the chart's appVersion.
  tag: ''
  # Such as sha256:4f2a..., which then decides.
  digest: ''
  # Always, IfNotPresent or Never.
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# These two hold for every pod of the release.
nodeSelector: {}
tolerations: []

# Required. The bucket whose files are processed.
bucket: ''
# More buckets of the same store. Each gets its own sweep.
extraBuckets: []
# Keeps to these prefixes in every bucket, such as [incoming/, scans/]. Rows of other files stay as they are: see docs/sync.md.
prefixes: []
# Leaves out the files that match one of these patterns, such as ['*.tmp', drafts/].
exclude: []

s3:
  # Required. Such as http://minio.storage.svc:9000 or https://s3.eu-west-1.amazonaws.com.
  endpoint: ''
  region: ''
  # A Secret in the release's namespace, and its two keys. Without one, the pods use their role: see docs/s3.md.
  existingSecret: ''
  accessKeyKey: accessKey
  secretKeyKey: secretKey

serviceAccounts:
  # For the accounts that reach the bucket, such as { eks.amazonaws.com/role-arn: ... }.
  annotations: {}
  # More for one account (steps, sweep, controller, doctor or web), such as { web: { eks.amazonaws.com/role-arn: ... } }.
  annotationsOf: {}

clickhouse:
  # Required. The HTTP interface, such as http://clickhouse.data.svc:8123, without credentials.
  url: ''
  database: default
  # A cluster's name gives replicated tables, created ON CLUSTER.
  cluster: ''
  # With false, check-database only verifies what an administrator made from "docai migrate --print".
  migrate: true
  # A Secret and its two keys. Without one, the user is "default" with no password.
  existingSecret: ''
  usernameKey: username
  passwordKey: password

caCertificates:
  # A Secret with the PEM certificates of private authorities that the object store or ClickHouse use.
  existingSecret: ''
  key: ca.crt

# The main view, and the prefix of all other tables and views.
tableName: documents

# A larger file is refused before it is downloaded. Bytes, or a size with a unit.
maxFileSize: 200MiB
maxPages: 2000
# What an Office file or an image may unpack to.
maxUnpackedSize: 1GiB
# Keeps text that a page does not show, under a label. That includes text under a black box.
includeHidden: false
# A parser that spends longer on one page is stopped.
pageTimeoutSeconds: 180

# debug, info, warn or error.
logLevel: info

# auto: a trickle of uploads gets a Workflow for each file, and what would have to wait goes into batches.
# batched: all go into batches.
# per-file: the Sensor starts a Workflow for each event. A file has no row until its turn comes.
dispatch: auto

# The sweep, retry and backfill always use batches.
batches:
  # A batch is cut at this many files, or at this size.
  maxFiles: 500
  maxSize: 512MiB
  # The same for files that need OCR, which go in batches of their own.
  maxScans: 20
  # How long the first file waits for others. Up to ten times as long while a batch runs and files keep coming.
  gatherSeconds: 3
  # A batch of up to this many files and 32 MiB runs the built-in steps in one pod, sized as textExtraction. With 0, none does.
  onePodFiles: 100
  # Batches at once. One place is kept for fresh uploads. Raise it when you add nodes.
  maxConcurrent: 4
  # Parser processes in a pod. Each needs a core, and raises the pod's memory limit.
  jobs: 1

# Compares the bucket with the database, and repairs whatever events have missed.
sweep:
  enable: true
  schedule: '*/10 * * * *'
  # Without it, a sweep that would remove most of the rows stops and fails.
  allowMassDelete: false
  deadlineSeconds: 21600
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

events:
  # listen: needs only the bucket's credentials, and misses what is uploaded while its pod is down.
  # webhook: MinIO queues events and delivers them again; an administrator must add the target.
  # sqs: the controller reads S3's events from a queue. none: the sweep alone finds changes. Neither needs Argo Events.
  source: listen
  sqs:
    # Required for sqs. Such as https://sqs.eu-west-1.amazonaws.com/123456789012/docai.
    queueUrl: ''
  webhook:
    # Required for webhook. A Secret with the token that MinIO sends.
    existingSecret: ''
    tokenKey: token
    port: 12000
  # Of the EventSource's pod and of the Sensor's.
  resources:
    requests: { cpu: 10m, memory: 48Mi }
    limits: { memory: 256Mi }

eventBus:
  # With false, the namespace's EventBus named in existingName is used.
  create: true
  existingName: default
  # A JetStream version that the ConfigMap of the Argo Events controller lists. Every installation lists "latest", and pins it to one image.
  version: latest
  # 1, 3 or 5.
  replicas: 1
  # Such as { storageClassName: standard, volumeSize: 5Gi }. Without it, waiting events die with the pod.
  persistence: {}

workflows:
  # That of your Argo workflow controller, if it has one.
  instanceID: ''
  # Must equal initlessPod.enabled of your Argo workflow controller (4.1 and later), which decides what containers a pod has.
  initlessPods: false
  # Files that have a Workflow of their own at once. The others go into batches or, with dispatch=per-file, wait their turn.
  maxConcurrent: 10
  # Further tries of a step after a fault of the system. A bad file is never tried again.
  retries: 3
  # The wait before the first retry. It doubles each time.
  retryBackoff: 10s
  # For a whole Workflow, not counting the wait for its turn.
  deadlineSeconds: 28800
  keepSucceededSeconds: 600
  keepFailedSeconds: 86400
  # When pods, and with them their logs, are deleted. By default a failed pod stays as long as its Workflow.
  podGC: OnPodSuccess
  # A hook deletes the release's Workflows after helm uninstall. Unfinished ones would else wait for their deadline.
  deleteOnUninstall: true

# extract-minio-data, check-database and create-or-find-row.
setupSteps:
  # A step's deadline is for one try.
  deadlineSeconds: 300
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }

textExtraction:
  enable: true
  deadlineSeconds: 14400
  # A parser is stopped at this size. Unless you set a memory limit, the pod's follows from this, maxFileSize and batches.jobs.
  parserMemory: 2GiB
  resources:
    requests: { cpu: 500m, memory: 768Mi }

ocr:
  # With false, a scan is degraded with needs-ocr.
  enable: true
  # Limits the languages that scans may be in, by Tesseract's codes. Empty means all that are in the image.
  languages: []

textClassification:
  enable: true
  # Your own, such as [{ name: payslip, description: ..., keywords: [net pay], examples: [...] }].
  labels: []
  # With true, only your own labels are given.
  replaceShippedLabels: false
  deadlineSeconds: 600
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 1Gi }

signatureDetection:
  enable: true
  deadlineSeconds: 3600
  parserMemory: 2GiB
  # How many pages of a file are searched for handwriting, from its end. With 0, all are.
  maxPages: 0
  # The path of another detector, in an image built on this one.
  model: ''
  trustStore:
    # A Secret whose keys end in .pem, .crt, .cer or .der. Digital signatures must lead to one of its certificates.
    existingSecret: ''
  resources:
    requests: { cpu: 250m, memory: 384Mi }

indexing:
  enable: true
  # english, or multilingual in an image that was built with it. After a change, run "docai backfill indexing".
  model: english
  # A document that has more is indexed up to there, and degraded.
  maxChunks: 20000
  deadlineSeconds: 14400
  parserMemory: 2GiB
  resources:
    requests: { cpu: 500m, memory: 384Mi }

fieldExtraction:
  enable: true
  # Your own, such as [{ name: policy_number, type: identifier, labels: [Policy No.] }]. After a change, run "docai backfill field-extraction".
  fields: []
  llm:
    # An OpenAI-compatible server, up to /v1. It is sent the text of documents, for the fields that have only a description.
    url: ''
    model: ''
  # A Secret with the key DOCAI_LLM_API_KEY.
  existingSecret: ''
  deadlineSeconds: 3600
  parserMemory: 2GiB
  resources:
    requests: { cpu: 100m, memory: 256Mi }

# Posts a signed message for each finished or deleted document: see docs/hand-off.md.
handOff:
  # Such as https://erp.example.com/hooks/docai. Every Workflow shows it.
  url: ''
  # Switches the hand-off on. A Secret, and its key that holds the signing secret: whsec_ and base64.
  existingSecret: ''
  secretKey: secret
  # In place of url: that Secret's key with a URL that holds credentials or a token.
  urlKey: ''
  deadlineSeconds: 3600
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

# Your own steps by name, each with `source` or `path`, and the `needs` and `after` of its module: see docs/steps.md.
plugins: {}

# For each plugin, and for a built-in step that has no section here. Set any of these under the step itself to change it there.
stepDefaults:
  enable: true
  deadlineSeconds: 3600
  parserMemory: 1GiB
  # A plugin that spends longer on one file is stopped.
  timeoutSeconds: 300
  # A Secret whose keys become variables in the step's pod.
  existingSecret: ''
  resources:
    requests: { cpu: 100m, memory: 256Mi }

opensearch:
  # Adds a copy of the search index in OpenSearch, such as https://opensearch.search.svc:9200.
  url: ''
  # A Secret and its two keys.
  existingSecret: ''
  usernameKey: username
  passwordKey: password

controller:
  # A Secret with a token of your choice, which the Sensor shows to the controller. Without one, Kubernetes makes the token.
  existingSecret: ''
  tokenKey: token
  # The steps whose attempts are written to metadata.steps, by name. A step that ends by itself records that in any case.
  monitoredTasks: [all]
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 1Gi }

# The web pages and the HTTP API.
web:
  enable: false
  # A Secret with a token of at least 16 characters. Required, unless authProxy is set.
  existingSecret: ''
  tokenKey: token
  # The key of a second token, which may only read.
  readTokenKey: ''
  # Declares that only a proxy that authenticates can reach the Service.
  authProxy: false
  # The header in which that proxy names the user, such as X-Forwarded-User. Corrections then record who made them.
  userHeader: ''
  # Where uploads go in a bucket.
  uploadPrefix: uploads/
  # Parser processes that draw pages, each of textExtraction.parserMemory.
  jobs: 1
  ingress:
    enable: false
    className: ''
    # Required for an Ingress.
    host: ''
    # A Secret with the host's certificate.
    tlsSecret: ''
    # Raise your ingress controller's limit on a request's size here, to maxFileSize.
    annotations: {}
  resources:
    requests: { cpu: 100m, memory: 384Mi }

# docai doctor, which helm test runs.
doctor:
  # Deletes a key that is not there, and waits for MinIO's event. Switch it off for other stores and versioned buckets. Only for listen and webhook.
  probe: true
  # Also runs it after each sync of Argo CD, which ignores Helm's tests.
  postSync: false

networkPolicy:
  # Only the release's own pods reach each other, and the peers below.
  enable: false
  # Peers that may reach the web pages, such as [{ namespaceSelector: { matchLabels: { ... } } }].
  webFrom: []
  # Peers that may reach the webhook: the object store.
  webhookFrom: []
  # Peers that may scrape the controller and the web server.
  metricsFrom: []
  # Egress rules for the object store, STS, SQS, ClickHouse, OpenSearch and the Kubernetes API. DNS and Pod Identity's agent are added. With none, all is allowed.
  egress: []
  # Egress rules for the receiver of hand-offs. Only the steps and the doctor get them. Required with egress and handOff.
  handOffEgress: []

monitoring:
  # A ServiceMonitor of the Prometheus Operator.
  serviceMonitor: false
  # A PrometheusRule with alerts. It needs serviceMonitor.
  alerts: false
  # Where your team reads docs/operations.md. Each alert links to its section.
  runbookUrl: docs/operations.md
  # Those that your Prometheus selects the two by.
  labels: {}
  # A ConfigMap that Grafana's sidecar loads.
  dashboard: false
