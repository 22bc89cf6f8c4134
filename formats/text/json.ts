export { readPlainText as readJson } from './plain.ts';
