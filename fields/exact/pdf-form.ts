import type { Field } from '../../core/fields.ts';
import { toBox } from '../../core/geometry.ts';
import { eachShownAnnotation, FIELD, rectOfAnnotation, SUBTYPE, widgetValueOf } from '../../formats/pdf/annotations.ts';
import { Unopenable, withDocument, withPage } from '../../formats/pdf/document.ts';
import { shownViewOf } from '../../formats/pdf/view.ts';

export const TICKED = '☒';

/**
 * The filled fields and ticked boxes of a PDF form. Each is named by the description that its author gave it. Where
 * there is none, the name starts with `UNLABELLED`, and the field's technical name follows.
 */
export const UNLABELLED = '\0';

export async function readPdfForm(bytes: Buffer, progress: () => void): Promise<Field[]> {
  const fields: Field[] = [];
  await withDocument(bytes, (document) => {
    const { pdfium, form, pageCount } = document;
    for (let number = 1; form && number <= pageCount; number++) {
      progress();
      withPage(document, number, (page) => {
        const view = shownViewOf(pdfium, page);
        eachShownAnnotation(pdfium, page, (widget) => {
          if (pdfium.FPDFAnnot_GetSubtype(widget) !== SUBTYPE.widget) return;
          if (pdfium.FPDFAnnot_GetFormFieldType(form, widget) === FIELD.signature) return;
          const [text, rect] = [widgetValueOf(document, widget).trim(), rectOfAnnotation(pdfium, widget, view)];
          if (!text || text === '☐' || !rect) return;
          const label = pdfium
            .textOf((buffer, size) => pdfium.FPDFAnnot_GetFormFieldAlternateName(form, widget, buffer, size))
            .trim();
          const own = pdfium.textOf((buffer, size) => pdfium.FPDFAnnot_GetFormFieldName(form, widget, buffer, size));
          const isChoice = pdfium.FPDFAnnot_GetFormFieldType(form, widget) === FIELD.radioButton;
          // The buttons of a choice share one description, so only the words beside the chosen one say what was chosen.
          const name = label && !isChoice ? label : UNLABELLED + (label || own);
          fields.push({
            name,
            value: text === TICKED ? 'true' : text,
            text,
            page: number,
            box: toBox(rect, view),
            confidence: 1,
            source: 'data',
          });
        });
      });
    }
    return Promise.resolve();
  }).catch((error: unknown) => {
    if (!(error instanceof Unopenable)) throw error;
  });
  return fields;
}
