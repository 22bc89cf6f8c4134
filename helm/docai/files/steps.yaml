# "npm run chart" makes this list from steps/index.ts.
- name: text-extraction
  needs: []
  after: []
  state: text-extraction-state
  template: extract-text-template
  key: textExtraction
  takesDefaults: false
  uses:
    - clickhouse
    - s3
- name: classification
  needs:
    - text-extraction
  after: []
  state: text-classification-state
  template: classify-text-template
  key: textClassification
  takesDefaults: false
  uses:
    - clickhouse
- name: signature-recognition
  needs: []
  after: []
  state: signature-recognition-state
  template: signature-detection-template
  key: signatureDetection
  takesDefaults: false
  uses:
    - clickhouse
    - s3
- name: indexing
  needs:
    - text-extraction
  after: []
  state: indexing-state
  template: indexing-template
  key: indexing
  takesDefaults: false
  uses:
    - clickhouse
    - opensearch
- name: field-extraction
  needs:
    - text-extraction
  after:
    - classification
  state: field-extraction-state
  template: field-extraction-template
  key: fieldExtraction
  takesDefaults: false
  uses:
    - clickhouse
    - s3
- name: hand-off
  needs: []
  after: []
  state: hand-off-state
  template: hand-off-template
  key: handOff
  takesDefaults: false
  isLast: true
  uses:
    - clickhouse
    - handOff
