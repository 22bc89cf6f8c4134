import { eachShownAnnotation } from '../../formats/pdf/annotations.ts';
import { withPage, type PdfDocument } from '../../formats/pdf/document.ts';

/** A page's text with what is hidden, in no certain order. It only tells whether the page is worth reading. */
export function textOf(document: PdfDocument, number: number): string {
  const { pdfium } = document;
  const own = withPage(document, number, (page) => {
    const text = pdfium.FPDFText_LoadPage(page);
    const count = pdfium.FPDFText_CountChars(text);
    const all = pdfium.textOf((buffer) => 2 * (buffer ? pdfium.FPDFText_GetText(text, 0, count, buffer) : count + 1));
    pdfium.FPDFText_ClosePage(text);
    const typedIn: string[] = [];
    eachShownAnnotation(pdfium, page, (annotation) => {
      typedIn.push(
        pdfium.textOf((buffer, size) => pdfium.FPDFAnnot_GetStringValue(annotation, 'Contents', buffer, size)),
        document.form
          ? pdfium.textOf((buffer, size) => pdfium.FPDFAnnot_GetFormFieldValue(document.form, annotation, buffer, size))
          : '',
      );
    });
    return [all, ...typedIn].join('\n');
  });
  return own ?? '';
}
