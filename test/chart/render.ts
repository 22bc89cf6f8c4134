import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { parseAllDocuments } from 'yaml';
import { packageFile } from '../../core/package-files.ts';

export const render = async (values: string, ...words: string[]) =>
  (
    await promisify(execFile)('helm', [
      'template',
      'docai',
      packageFile('helm/docai'),
      '-f',
      packageFile(`charts-values/${values}`),
      ...words,
    ])
  ).stdout;

export const EVERY_OPTION = [
  'caCertificates.existingSecret=authorities,signatureDetection.trustStore.existingSecret=roots,extraBuckets={second,third}',
  `image.registry=mirror.example.com,image.digest=sha256:${'0'.repeat(64)},image.pullSecrets={pull},workflows.instanceID=blue`,
  'nodeSelector.pool=documents,tolerations[0].operator=Exists,doctor.postSync=true,opensearch.url=https://search:9200',
  'fieldExtraction.fields[0].name=policy,fieldExtraction.fields[0].labels={Policy},fieldExtraction.existingSecret=llm',
  'fieldExtraction.llm.url=http://llm:8080/v1,fieldExtraction.llm.model=small',
  'web.enable=true,web.existingSecret=web,web.readTokenKey=read,web.ingress.enable=true,web.ingress.host=docai.example.com',
  'monitoring.serviceMonitor=true,monitoring.alerts=true,monitoring.dashboard=true,monitoring.labels.team=data',
  'plugins.mine.source=export default 1,plugins.mine.needs={classification},plugins.mine.existingSecret=keys',
  'plugins.last.path=/plugins/last.mjs,plugins.last.after={mine,indexing}',
  'networkPolicy.enable=true,networkPolicy.egress[0].ports[0].port=443',
  'handOff.existingSecret=hooks,handOff.url=https://erp.example.com/hooks,networkPolicy.handOffEgress[0].ports[0].port=8443',
  ...['web', 'webhook', 'metrics'].map((peer) => `networkPolicy.${peer}From[0].ipBlock.cidr=10.0.0.0/8`),
].flatMap((values) => ['--set', values]);

export const objectsIn = (manifests: string) =>
  parseAllDocuments(manifests).flatMap((document) => document.toJS() ?? []);
