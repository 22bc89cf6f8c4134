import { fromBox, grown, overlapX, overlapY, widthOf, type Rect, type Size } from '../../core/geometry.ts';
import type { Place } from '../shown-file.ts';
import { asksForSignature, signatureCaption, type Captions } from './captions.ts';

/** In points of a letter-sized page. */
export const SHORTEST_LINE = 60;
/** Two lines of a table's headings fit in it. */
export const HEADING_HEIGHT = 34;
const ROOM_ABOVE = 22;
const ROOM_BELOW = 6;
/** A signature may hide the start of its line, and leave the rest clear. */
const REACH = 12;
/** Of the page's width. A longer rule mostly sets off a header or a section. */
const LONGEST_LINE = 0.7;

/** The signatures and fields of one page, to which its lines are compared. */
export class TakenPlaces {
  /** The length of a point, were the page of letter size. */
  readonly point: number;
  readonly #rects: Rect[];
  readonly #pageWidth: number;

  constructor(taken: Place[], page: number, size: Size) {
    this.point = Math.sqrt((size.width * size.height) / (612 * 792));
    this.#pageWidth = size.width;
    this.#rects = taken.flatMap((place) => (place.page === page && place.box ? [fromBox(place.box, size)] : []));
  }

  /** Where a signature on a line would be. */
  roomOf(line: Rect): Rect {
    return { ...line, y0: line.y0 - ROOM_ABOVE * this.point, y1: line.y1 + ROOM_BELOW * this.point };
  }

  isTaken(line: Rect): boolean {
    const room = grown(this.roomOf(line), REACH * this.point, 0);
    // The tail of a signature often reaches down to the next line, or across to its neighbour.
    return this.#rects.some((rect) => {
      const isOnIt = overlapY(rect, room) > Math.min(rect.y1 - rect.y0, room.y1 - room.y0) / 3;
      const endsWhereItStarts = rect.x0 < line.x0 && overlapX(rect, line) < REACH * this.point;
      return isOnIt && overlapX(rect, endsWhereItStarts ? room : line) > (endsWhereItStarts ? 0 : REACH * this.point);
    });
  }

  /** The line's caption, if it is one to sign on. Under a rule across the page, a name or a party is only a heading. */
  captionOf(line: Rect, captions: Captions): string | undefined {
    const caption = signatureCaption(captions, this.#hasSignedTwin(line));
    const dividesPage = widthOf(line) > LONGEST_LINE * this.#pageWidth && !captions.left;
    return caption && (!dividesPage || asksForSignature(caption)) ? caption : undefined;
  }

  #hasSignedTwin(line: Rect): boolean {
    return this.#rects.some(
      (rect) => overlapY(rect, this.roomOf(line)) > 0 || overlapX(rect, line) > widthOf(rect) / 2,
    );
  }
}
