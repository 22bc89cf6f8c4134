export { readPlainText as readXml } from './plain.ts';
