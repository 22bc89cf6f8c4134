import type { PDFDict, PDFObject } from '@cantoo/pdf-lib';
import type { Changes } from './later-changes.ts';
import { dictsOf, entry, itemsOf, nameOf, numberOf, textOf } from './objects.ts';

/** The values of `P` in ISO 32000-2, tables 236 and 257. Each allows what the one before allows. */
const ALLOWS = { nothing: 1, fillingAndSigning: 2, comments: 3 };

/** Names a later change that the signature's certification or its field's lock forbids, if there is one. */
export function forbiddenChange({ gravest, form }: Changes, signature: PDFDict, lock?: PDFObject): string | undefined {
  const certifications = parametersOf(signature, 'DocMDP');
  const locks = [lock, ...parametersOf(signature, 'FieldMDP')];
  const allowed = Math.min(
    ...certifications.map((parameters) => numberOf(entry(parameters, 'P')) || ALLOWS.fillingAndSigning),
    ...locks.map((parameters) => numberOf(entry(parameters, 'P')) || Infinity),
  );
  const forbidding = certifications.length > 0 ? 'The certification' : "The signature's lock";
  const forbids = (what: string): string => `${forbidding} forbids ${what}.`;

  if (!form) return allowed <= ALLOWS.comments ? forbids('the later change to the pages') : undefined;
  if (gravest === 'annotations' && allowed < ALLOWS.comments) return forbids('the later change to comments or fields');
  const changed = [...form.altered, ...form.filled, ...form.signed];
  if (allowed <= ALLOWS.nothing && changed.length > 0) return forbids(`the later change to the field "${changed[0]}"`);
  if (certifications.length > 0 && form.newWidgets[0]) return forbids(`the new field "${form.newWidgets[0].name}"`);
  const locked = changed.find((name) => locks.some((parameters) => isLocked(name, parameters)));
  return locked === undefined ? undefined : `The signature locks the field "${locked}", which was changed afterwards.`;
}

function parametersOf(signature: PDFDict, method: string): (PDFObject | undefined)[] {
  return dictsOf(entry(signature, 'Reference'))
    .filter((reference) => nameOf(entry(reference, 'TransformMethod')) === method)
    .map((reference) => entry(reference, 'TransformParams'));
}

function isLocked(name: string, lock: PDFObject | undefined): boolean {
  const action = nameOf(entry(lock, 'Action'));
  // To name a field is to name its children too.
  const isListed = itemsOf(entry(lock, 'Fields')).some((listed) => `${name}.`.startsWith(`${textOf(listed)}.`));
  return action === 'All' || action === (isListed ? 'Include' : 'Exclude');
}
