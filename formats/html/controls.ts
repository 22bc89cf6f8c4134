import { EMPTY, TICKED } from '../check-boxes.ts';
import { elementsNamed, textOf, type Element } from './tree.ts';

/** What a form's control shows. Gives nothing for any other element. */
export function shownValueOf(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === 'select') {
    const options = elementsNamed(element, 'option');
    const chosen = options.filter((option) => 'selected' in option.attribs);
    return (chosen.length > 0 || 'multiple' in attribs ? chosen : options.slice(0, 1)).map(textOf).join(', ');
  }
  if (name !== 'input') return undefined;
  const type = attribs.type?.toLowerCase() ?? 'text';
  if (type === 'checkbox' || type === 'radio') return 'checked' in attribs ? TICKED : EMPTY;
  return /^(?:hidden|password|file|image|range|color)$/.test(type) ? '' : (attribs.value ?? '');
}
