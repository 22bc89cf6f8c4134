/** Raise it when OCR reads the same picture differently. `backfill` then reads again only the files that needed OCR. */
export const OCR_VERSION = 2;
