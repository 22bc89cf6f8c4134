export { readPlainText as readCsv } from './plain.ts';
