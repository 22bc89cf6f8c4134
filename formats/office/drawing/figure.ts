import type { XmlElement } from '../xml.ts';

/** Something in a drawing that may show text. */
export interface Figure {
  element: XmlElement;
  /** As displayed, in square inches. */
  area?: number;
  /** A picture's alternative text. */
  description?: string;
  /** The element that holds a picture, and says how it is cropped. */
  fill?: XmlElement;
}
