import { Parser } from 'htmlparser2';

/** In pixels. A photo or a scan that is pasted into a mail is larger on both sides, and a logo or a banner is not. */
const SMALLEST_DOCUMENT = { long: 600, short: 300 };
/** A logo may have many pixels, but it is not shown wider than this. */
const WIDEST_LOGO = 300;

export interface Picture {
  contentId?: string;
  /** Its sender has marked it as part of the body. */
  isInline: boolean;
  content: Uint8Array;
}

/** Gives a test for the logos, icons and banners of a mail with this body, which are no documents. */
export function decorationTest(html = ''): (picture: Picture) => Promise<boolean> {
  const widths = new Map<string, number>();
  if (/cid:/i.test(html)) {
    new Parser({
      onopentag(_, { src = '', background = '', width = '', style = '' }) {
        const id = /^cid:(.+)/i.exec(src || background)?.[1];
        const pixels = /^\d+(?=(?:px)?$)/.exec(width)?.[0] ?? /(?<![\w-])width:\s*(\d+)px/.exec(style)?.[1];
        if (id) widths.set(id, Number(pixels ?? Infinity));
      },
    }).end(html);
  }
  return async ({ contentId = '', isInline, content }) => {
    const shownWidth = widths.get(contentId.replace(/^<|>$/g, ''));
    if (shownWidth === undefined && !isInline) return false;
    const { default: sharp } = await import('sharp');
    const size = await sharp(content, { limitInputPixels: false })
      .metadata()
      .catch(() => undefined);
    if (!size) return false;
    const [short, long] = [Math.min(size.width, size.height), Math.max(size.width, size.height)];
    return (shownWidth ?? Infinity) <= WIDEST_LOGO || short < SMALLEST_DOCUMENT.short || long < SMALLEST_DOCUMENT.long;
  };
}
