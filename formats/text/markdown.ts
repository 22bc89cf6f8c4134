export { readPlainText as readMarkdown } from './plain.ts';
