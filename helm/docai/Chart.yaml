apiVersion: v2
name: docai
description: Turns the files in a bucket into ClickHouse rows, with Argo Events and Argo Workflows
type: application
version: 0.1.0
appVersion: 0.1.0
