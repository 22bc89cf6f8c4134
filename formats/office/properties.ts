import type { ReadDocument } from '../reader.ts';
import type { OfficeReading } from './reading.ts';
import { child, type XmlElement } from './xml.ts';

export async function readProperties(reading: OfficeReading): Promise<ReadDocument['properties']> {
  const core = await propertyPart(reading, 'core-properties', 'docProps/core.xml');
  return {
    title: child(core, 'dc:title')?.text,
    author: child(core, 'dc:creator')?.text,
    createdAt: child(core, 'dcterms:created')?.text,
    modifiedAt: child(core, 'dcterms:modified')?.text,
  };
}

/** How many pages the program that saved the file laid out, if it says so. */
export async function readSavedPageCount(reading: OfficeReading): Promise<number | undefined> {
  const extended = await propertyPart(reading, 'extended-properties', 'docProps/app.xml');
  const count = Number(child(extended, 'app:Pages')?.text);
  return Number.isInteger(count) && count > 0 ? count : undefined;
}

async function propertyPart(reading: OfficeReading, type: string, usualName: string): Promise<XmlElement | undefined> {
  const { office } = reading;
  const [part = usualName] = await office.related('', type);
  return office.has(part) ? reading.attempt('The document properties', () => office.xml(part)) : undefined;
}
