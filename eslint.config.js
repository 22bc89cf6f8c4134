import js from '@eslint/js';
import { importX } from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// A folder imports only from the levels after its own.
const LEVELS = [
  ['cli'],
  ['web', 'controller'],
  ['pipeline'],
  ['steps'],
  ['signatures', 'classifier', 'search', 'fields'],
  ['formats', 'store', 'sources'],
  ['ocr'],
  ['layout'],
  ['core'],
];
const SOURCE_FOLDERS = LEVELS.flat();

const levelZones = LEVELS.flatMap((level, depth) =>
  level.map((folder) => ({
    target: `./${folder}`,
    from: [...LEVELS.slice(0, depth + 1).flat(), 'test', 'bench', 'scripts']
      .filter((other) => other !== folder)
      .map((other) => `./${other}`),
    message: 'Imports run one way: see docs/architecture.md.',
  })),
);
const stepZone = {
  target: './steps',
  from: './steps',
  except: ['./step.ts', './text', './classes', './hand-off'],
  message: 'Steps do not import each other.',
};

export default defineConfig(
  { ignores: ['dist', '.docai'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: SOURCE_FOLDERS.map((folder) => `${folder}/**/*.{ts,tsx}`),
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { 'import-x': importX },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: [...levelZones, stepZone] }],
    },
  },
  // Naming a key beside a rest element is how an object is copied without that key.
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  {
    files: ['steps/index.ts', 'steps/plugins/*.ts'],
    rules: { 'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: levelZones }] },
  },
);
