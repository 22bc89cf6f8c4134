import type { Command } from 'commander';
import { z } from 'zod';
import { createProgram, SettingOption } from '../../cli/program.ts';
import { docs, VARIABLE_GROUPS } from '../../core/variables.ts';
import { chartValues, type Value } from '../chart/values.ts';
import { formatted } from '../formatted.ts';

const INTRODUCTION = `# Settings

A flag overrides its variable, and an empty variable counts as unset. A wrong value ends the command with exit code 2 and
a message that names the setting but never repeats its value. The Helm values are described in [Helm values](values.md).

A size is a number of bytes, or has a unit: \`200MiB\`, \`200Mi\`, \`1.5GB\`. A list is separated by commas.
Node's own \`NODE_EXTRA_CA_CERTS\` (Helm: \`caCertificates\`) adds private authorities, for every server.

\`npm run settings\` makes this page from [variables.ts](../core/variables.ts).`;

const optionsOf = (command: Command): SettingOption[] => [
  ...command.options.filter((option) => option instanceof SettingOption),
  ...command.commands.flatMap(optionsOf),
];
const pathsOf = ({ path, children = [] }: Value): string[] => [path, ...children.flatMap(pathsOf)];
const asCode = (words: Iterable<unknown>): string => [...words].map((word) => `\`${word}\``).join(', ');

function defaultOf(schema: z.ZodType): string {
  const hasDefault = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return hasDefault ? asCode([schema.def.defaultValue].flat()) : '';
}

/** docs/settings.md. Throws for a variable that has no description, or names a Helm value that is not there. */
export function settingsReference(): Promise<[path: string, text: string]> {
  const options = optionsOf(createProgram());
  const helmValues = chartValues().flatMap(pathsOf);

  function rowOf([name, schema]: [string, z.ZodType]): string {
    const described = docs.get(schema);
    if (!described) throw new Error(`${name} has no description.`);
    const { meaning, helm = [], byDefault = defaultOf(schema) } = described;
    const unknown = helm.find((path) => !helmValues.includes(path));
    if (unknown) throw new Error(`${name} names the Helm value ${unknown}, which values.yaml does not have.`);
    const flags = new Set(options.filter(({ variable }) => variable === name).map(({ long }) => long));
    return `| \`${name}\` | ${asCode(flags)} | ${asCode(helm)} | ${byDefault} | ${meaning} |`;
  }

  const sections = Object.entries(VARIABLE_GROUPS).flatMap(([title, variables]) => [
    `\n## ${title}\n`,
    '| Variable | Flag | Helm value | Default | Meaning |\n| - | - | - | - | - |',
    ...Object.entries(variables).map(rowOf),
  ]);
  return formatted('docs/settings.md', [INTRODUCTION, ...sections].join('\n'));
}
