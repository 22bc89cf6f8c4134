import { attribute, child, children, isTrue, type XmlElement } from './xml.ts';

/** An Office Math element on one line, as a person would type it: `x=(-b±√(b^2-4ac))/(2a)`. */
export function equationText(element: XmlElement | undefined): string {
  if (!element) return '';
  const part = (name: string): string => equationText(child(element, name));
  const all = (name: string): string[] => children(element, name).map(equationText);
  const setting = (name: string): string | undefined => attribute(child(element, `${element.name}Pr`, name), 'm:val');
  const script = (sign: string, name: string): string => {
    const text = part(name);
    return text && sign + grouped(text);
  };
  const scripts = (): string => script('_', 'm:sub') + script('^', 'm:sup');

  switch (element.name) {
    case 'm:t':
    case 'w:t':
      return element.text;
    case 'm:f':
      return grouped(part('m:num')) + script(setting('m:type') === 'noBar' ? '¦' : '/', 'm:den');
    case 'm:sSub':
    case 'm:sSup':
    case 'm:sSubSup':
      return part('m:e') + scripts();
    case 'm:sPre':
      return `${scripts()} ${part('m:e')}`;
    case 'm:rad': {
      const degree = isTrue(setting('m:degHide')) ? '' : part('m:deg');
      return degree ? `√[${degree}](${part('m:e')})` : `√${grouped(part('m:e'))}`;
    }
    case 'm:nary':
      return `${setting('m:chr') ?? '∫'}${scripts()} ${part('m:e')}`;
    case 'm:d':
      return (setting('m:begChr') ?? '(') + all('m:e').join(setting('m:sepChr') ?? '|') + (setting('m:endChr') ?? ')');
    case 'm:func':
      return `${part('m:fName')} ${part('m:e')}`;
    case 'm:limLow':
      return part('m:e') + script('_', 'm:lim');
    case 'm:limUpp':
      return part('m:e') + script('^', 'm:lim');
    case 'm:acc':
      return grouped(part('m:e')) + (setting('m:chr') ?? '\u0302');
    case 'm:bar':
      return grouped(part('m:e')) + (setting('m:pos') === 'top' ? '\u0305' : '\u0332');
    case 'm:m':
      return all('m:mr').join('; ');
    case 'm:mr':
      return all('m:e').join(', ');
    case 'm:eqArr':
      return all('m:e').join('; ');
    case 'm:oMathPara':
      return all('m:oMath').join('\n');
    default:
      return element.children.map(equationText).join('');
  }
}

function grouped(text: string): string {
  return /^(?:[\d.]*|.|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}
