import { CURRENCY, currencyIn } from './currencies.ts';
import type { ParsedValue } from './parsed-value.ts';

/** What comes before the digits, the digits, and what follows. */
const PARTS = /^(\D*?)((?:\d|(?<!Rs|Rp|[FKk]r)\.\d)(?:[\d.,'’ ]*\d)?)(\D*)$/;
/** What may be around the digits, once the currency is `¤`, every minus is `-` and spaces are gone. */
const FRAME = /^(?:[-+]?¤?#|¤[-+]#|[-+]?#[¤%]|¤?#-|#-¤|#¤-|\(¤?#\)|¤\(#\)|\(#[¤%]\)|\(#\)[¤%])$/;

const WITH_POINT = /^(0?|[1-9]\d*|[1-9]\d{0,2}([, '’])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/;
const WITH_COMMA = /^(0|[1-9]\d*|[1-9]\d{0,2}([. '’])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/;
const SCIENTIFIC = /^[-+]?\d(?:[.,]\d+[eE][-+]?|[eE][-+])\d{1,2}$/;

/** The section `1.2`, the time `10.30` or the day `31.12`. */
const SECTION_OR_TIME = /^(?:\d{1,2}[.,]\d|(?:[12]?\d|3[01])\.[0-5]\d)$/;
const PHONE_NUMBER = /^\+(?:[ .]?\d){8,}$/;
const IP_ADDRESS = /^(?:(?:1?\d\d|2[0-4]\d|25[0-5])(?:\.|$)){4}$/;
/** A double holds no more, and longer runs of digits are account or card numbers. */
const MOST_WHOLE_DIGITS = 15;

/** Reads an amount, a percentage (as a fraction) or a bare number. Parentheses make it negative. */
export function readNumber(text: string): ParsedValue | undefined {
  if (SCIENTIFIC.test(text)) return { value: Number(text.replace(',', '.')) };
  const [, before = '', digits, after = ''] = PARTS.exec(text) ?? [];
  if (digits === undefined || PHONE_NUMBER.test(text) || IP_ADDRESS.test(text)) return undefined;
  const frame = before || after ? frameOf(before, after) : '#';
  if (!FRAME.test(frame)) return undefined;
  const reading = readDigits(digits, frame, before);
  return reading && frame.includes('¤') ? { ...reading, currency: currencyIn(text) } : reading;
}

function readDigits(digits: string, frame: string, before: string): ParsedValue | undefined {
  const withPoint = valueOf(WITH_POINT.exec(digits), frame);
  const withComma = valueOf(WITH_COMMA.exec(digits), frame);
  if (withPoint === withComma) return withPoint === undefined ? undefined : { value: withPoint };
  if (withPoint !== undefined && withComma !== undefined) {
    const meanings = { 'decimal-point': withPoint, 'decimal-comma': withComma };
    return { meanings, value: plainlyHasDecimalPoint(before, digits, frame) ? withPoint : undefined };
  }
  const weakly = frame === '#' && SECTION_OR_TIME.test(digits);
  return { value: withPoint ?? withComma, shows: withPoint === undefined ? 'decimal-comma' : 'decimal-point', weakly };
}

function frameOf(before: string, after: string): string {
  // `12,-` is a round amount in much of Europe.
  return `${before.replace('#', '?')}#${after.replace(/^[.,][-–]+/, '')}`
    .replace(CURRENCY, '¤')
    .replace(/[−–]/g, '-')
    .replaceAll(' ', '');
}

function valueOf(match: RegExpExecArray | null, frame: string): number | undefined {
  if (!match) return undefined;
  const whole = match[1]?.replace(/\D/g, '') ?? '';
  if (whole.length > MOST_WHOLE_DIGITS) return undefined;
  // Moving the point in the text keeps 7.1% at 0.071; dividing would not.
  const size = Number(`0${whole}.${match[3] ?? 0}e${frame.includes('%') ? -2 : 0}`);
  return size !== 0 && /[-(]/.test(frame) ? -size : size;
}

/** `$2,500` and `7.125%` need no neighbours. `€1,859` may be the price of a litre. */
function plainlyHasDecimalPoint(before: string, digits: string, frame: string): boolean {
  return digits.includes(',') ? /[£¥₹]|(?<!R)\$|USD|GBP|INR|Rs|RM/.test(before) : frame.includes('%');
}
