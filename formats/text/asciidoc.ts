export { readPlainText as readAsciiDoc } from './plain.ts';
