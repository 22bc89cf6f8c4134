import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { Failure, messageOf, UsageError } from '../../core/errors.ts';
import { parseTrainedData } from '../network/traineddata.ts';
import { DATA_SUFFIX, fileInPackage, findLanguages, folderOfLanguages, SHIPPED_CODES } from './installed.ts';

const PACKAGE = { scope: '@tesseract.js-data', version: '1.0.0' };
const CODE = /^[a-z]{3}(?:_[a-z]{2,8}){0,2}$/;
const TIME_LIMIT_MS = 10 * 60_000;

/**
 * Puts a language of Tesseract's into the models folder, and gives its file. npm fetches it, so that the user's own
 * registry, proxy and credentials apply, and checks it against the registry's hash.
 */
export async function pullLanguage(code: string, modelsDir: string): Promise<string> {
  if (!CODE.test(code))
    throw new UsageError("An OCR language is named by Tesseract's code, as in ocr-tur or ocr-chi_tra.");
  if (SHIPPED_CODES.includes(code))
    return findLanguages({ modelsDir, ocr: { enable: true, languages: [code] } })[0].file;
  const target = join(folderOfLanguages(modelsDir), code + DATA_SUFFIX);
  const name = `${PACKAGE.scope}/${code}`;
  const scratch = await mkdtemp(join(tmpdir(), 'docai-language-'));
  try {
    const words = [
      'install',
      `${name}@${PACKAGE.version}`,
      '--prefix',
      '.',
      '--no-save',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
    ];
    // On Windows npm is a script of the shell. The words are safe there, since the code has been checked.
    await promisify(execFile)('npm', words, {
      cwd: scratch,
      timeout: TIME_LIMIT_MS,
      shell: process.platform === 'win32',
    });
    const bytes = gunzipSync(await readFile(fileInPackage(join(scratch, 'node_modules', name), code)));
    parseTrainedData(bytes);
    await mkdir(folderOfLanguages(modelsDir), { recursive: true });
    // A run that is under way must not find half a file.
    await writeFile(`${target}.${process.pid}.part`, bytes);
    await rename(`${target}.${process.pid}.part`, target);
    return target;
  } catch (cause) {
    const byHand = `put Tesseract's file for the language at ${target}`;
    // Only npm's code is passed on, since the rest of what it prints may hold the address of a registry with a password.
    const npmCode = /npm \S+ code (\w+)/.exec((cause as { stderr?: string }).stderr ?? '')?.[1];
    if (npmCode === 'E404')
      throw new UsageError(`npm has no package ${name}. Check the language's code, or ${byHand}.`);
    const why = npmCode ? `npm ended with ${npmCode}` : messageOf(cause).split('\n')[0];
    throw new Failure('source-unavailable', `${name} could not be fetched (${why}). Try again, or ${byHand}.`, {
      cause,
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
