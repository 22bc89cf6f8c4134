import { attribute, child, type XmlElement } from '../xml.ts';
import { isOn, setting, type Styles } from './styles.ts';

/** `covered` is text that is black on black, which is how people redact in Word. */
export type RunLook = 'hidden-run' | 'covered' | 'struck' | 'plain';

const BLACK = /^(?:black|000000)$/i;

/** How a run looks, by its own properties, its character style and the style of its paragraph. */
export function lookOfRun(
  properties: XmlElement | undefined,
  paragraphStyle: string | undefined,
  styles: Styles,
): RunLook {
  const layers = [
    properties,
    ...styles.runProperties(setting(properties, 'w:rStyle')),
    ...styles.runProperties(paragraphStyle),
  ];
  const deciding = (name: string) => layers.find((layer) => child(layer, name));
  const has = (name: string) => isOn(deciding(name), name);
  if (has('w:vanish')) return 'hidden-run';

  // Automatic text turns white on dark shading, and stays black under a highlight.
  const colour = setting(deciding('w:color'), 'w:color') ?? 'auto';
  const isUnderHighlight =
    BLACK.test(setting(deciding('w:highlight'), 'w:highlight') ?? '') && (colour === 'auto' || BLACK.test(colour));
  if (
    isUnderHighlight ||
    (BLACK.test(colour) && BLACK.test(attribute(child(deciding('w:shd'), 'w:shd'), 'w:fill') ?? ''))
  )
    return 'covered';
  return has('w:strike') || has('w:dstrike') ? 'struck' : 'plain';
}
