import { areaOf, type Rect } from '../../../core/geometry.ts';
import { child, numberAttribute, type XmlElement } from '../xml.ts';

/** From a group's own coordinates to the slide's. */
export type Transform = (rect: Rect) => Rect;

/** Angles are stored in 60,000ths of a degree. */
export function degreesOf(frame: XmlElement | undefined): number {
  return (numberAttribute(frame, 'rot') ?? 0) / 60_000;
}

export function frameOf(shape: XmlElement): Rect | undefined {
  const frame = child(shape, 'p:spPr', 'a:xfrm') ?? child(shape, 'p:xfrm');
  const rect = rectOf(frame, 'a:off', 'a:ext');
  // Turned by about a quarter, a box swaps its sides around its centre.
  if (!rect || Math.round(degreesOf(frame) / 90) % 2 === 0) return rect;
  const shift = (rect.x1 - rect.x0 - (rect.y1 - rect.y0)) / 2;
  return { x0: rect.x0 + shift, y0: rect.y0 - shift, x1: rect.x1 - shift, y1: rect.y1 + shift };
}

function rectOf(frame: XmlElement | undefined, offset: string, extent: string): Rect | undefined {
  const [corner, size] = [child(frame, offset), child(frame, extent)];
  if (!corner) return undefined;
  const [x0, y0] = [numberAttribute(corner, 'x') ?? 0, numberAttribute(corner, 'y') ?? 0];
  return { x0, y0, x1: x0 + (numberAttribute(size, 'cx') ?? 0), y1: y0 + (numberAttribute(size, 'cy') ?? 0) };
}

export function innerTransform(group: XmlElement): Transform {
  const frame = child(group, 'p:grpSpPr', 'a:xfrm');
  const [outer, inner] = [rectOf(frame, 'a:off', 'a:ext'), rectOf(frame, 'a:chOff', 'a:chExt')];
  if (!outer || !inner || areaOf(inner) === 0) return (rect) => rect;
  const x = (value: number): number => outer.x0 + ((value - inner.x0) * (outer.x1 - outer.x0)) / (inner.x1 - inner.x0);
  const y = (value: number): number => outer.y0 + ((value - inner.y0) * (outer.y1 - outer.y0)) / (inner.y1 - inner.y0);
  return ({ x0, y0, x1, y1 }) => ({ x0: x(x0), y0: y(y0), x1: x(x1), y1: y(y1) });
}
