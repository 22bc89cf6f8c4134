import { writeFileSync } from 'node:fs';
import { settingsReference } from './reference.ts';

writeFileSync(...(await settingsReference()));
