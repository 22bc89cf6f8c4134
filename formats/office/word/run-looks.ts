import { attribute, child, type XmlElement } from '../xml.ts';
import { shaded, type Background } from './backgrounds.ts';
import { isOn, setting, type Styles } from './styles.ts';

/** `covered` is text that is black on black, which is how people redact in Word. */
export type RunLook = 'hidden-run' | 'covered' | 'background-colour' | 'struck' | 'plain';

const BLACK = /^(?:black|000000)$/i;
/** With one of these, letters may stand out from a background of their own colour. */
const EFFECTS = [
  'w:outline',
  'w:shadow',
  'w:emboss',
  'w:imprint',
  'w14:shadow',
  'w14:glow',
  'w14:textOutline',
  'w14:textFill',
];

/** How a run looks, by its own properties, its character style and the style of its paragraph. */
export function lookOfRun(
  properties: XmlElement | undefined,
  paragraphStyle: string | undefined,
  styles: Styles,
  behindParagraph?: Background,
): RunLook {
  const layers = [
    properties,
    ...styles.runProperties(setting(properties, 'w:rStyle')),
    ...styles.runProperties(paragraphStyle ?? styles.defaultOf('paragraph')),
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
  if (colour !== 'auto' && colour.toUpperCase() === shaded(layers, behindParagraph)) {
    const isHighlighted = (setting(deciding('w:highlight'), 'w:highlight') ?? 'none') !== 'none';
    // The theme has the last word on a colour that names it, and only its background is sure to have stayed as stored.
    const themeColour = attribute(child(deciding('w:color'), 'w:color'), 'w:themeColor') ?? 'background1';
    if (!isHighlighted && themeColour === 'background1' && !EFFECTS.some(has))
      return BLACK.test(colour) ? 'covered' : 'background-colour';
  }
  return has('w:strike') || has('w:dstrike') ? 'struck' : 'plain';
}
