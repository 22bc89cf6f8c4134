// What the sentence around a value says, as features.
import { folded } from '../page/concepts.ts';
import { binOf } from '../page/surroundings.ts';

/** An underscore is a word's edge, as in the concepts of labels. */
const CUES = Object.entries({
  agreement:
    'this (?:\\w+ )?(?:agreement|lease|contract|amendment|nda)|(?:dieser?s?|der) \\w*vertrag|vereinbarung|present (?:contrat|accord|bail)|(?:este|presente) (?:contrato|acuerdo|acordo|contratto|accordo)|deze overeenkomst',
  effective: 'effective|in kraft|wirksam|en vigueur|effet|en vigor|in vigore|in werking',
  start:
    'commenc|begin|_start|debut|comienz|_inici|decorr|ingang|vangt aan|a compter|a partir|a contar|_desde_|_dal_|_ab_|_vanaf_|mit wirkung',
  made: '_made_|entered|_dated_|executed|geschlossen|conclu|_fait_|celebrad|stipulat|gesloten',
  end: 'expir|_end(?:s|ing|et)?_|terminates? |termination date|_until_|_through_|_bis_|prend fin|jusqu|finaliz|_hasta_|_termina|_scad|fino al|eindigt|tot en met|_ate_|_al_$|_au_$',
  term: '_term_|laufzeit|_dauer|_duree|duracion|vigencia|_durata|looptijd|_duur_|_prazo|duracao|_plazo|mietzeit|initial period',
  lasts: 'remain in|continue|in (?:full )?(?:force|effect)|surviv',
  notice: '_notice|kundigungsfrist|_frist|preavis|preavvis|antelacion|opzeg|aviso previo|antecedencia',
  cancel:
    'terminate_|cancel|_renew|kundig|resili|rescind|_resolver|reced|disdett|opgezegd|opzeggen|denunci|denonc|desist',
  ahead:
    'vor (?:ablauf|ende)|avant (?:son|le|l|la) |prima della|antes d|voor (?:het einde|afloop)|(?:before|prior to) (?:the|its) (?:end|expir)',
  breach: 'breach|default|_cure|remed|verzug|manquement|incumpl|inadempi',
  pay: '_pa(?:y|id)|invoice|zahl|_paie|_pag[ao]|beta[al]',
  restraint: 'solicit|compet|standstill|_hire|acquire|employ',
  other: 'that certain|original|_prior_|supersede|previous|amended by|existing',
  governed:
    'govern|constru|interpret|unterliegt|_gilt_|_regi_|soumis|_rige_|regira|regolat|disciplinat|toepassing|_regid|_rege',
  law: '_laws?_|recht|_droit|_loi_|_ley(?:es)?_|legisla|derecho|_legge|diritto|_lei_|direito',
  court: '_courts?_|jurisdiction|gericht|tribuna|_foro_',
  founded: 'organi[sz]ed|incorporated|existing under|corporation|_company_|registered',
  between: 'between|_among|zwischen|_entre_|_tra_|tussen',
  and: '_(?:and|und|et|y|e|en)_$',
  seat: 'registered office|mit sitz|wohnhaft|siege|demeurant|domicili|mayor de edad|con sede|com sede|residente|_nat[oa] a|gevestigd|wonende|au capital',
  agent: 'represent|vertreten|rappresent|vertegenwoordig',
  person: '_(?:herrn?|frau|dr|monsieur|madame|societe|d|don|dna|dona|sig|sra?|heer|mevrouw|mercantil|societa|firma)_$',
  named:
    'hereinafter|referred to|nachstehend|denomme|nachfolgend|im folgenden|ci apres|en adelante|di seguito|hierna|doravante',
}).map(([cue, stems]) => [cue, new RegExp(stems.replaceAll('_', ' '))] as const);

const REACH = 260;
const SENTENCE_END = /(?<=[\p{Ll}\d)”"]{3})[.;] (?=[\p{Lu}\d(])|\n/gu;

export const wordsOf = (text: string): string[] => folded(text).replace(/\d+/g, '0').split(' ').filter(Boolean);

function cuesIn(words: string[]): string[] {
  const padded = ` ${words.join(' ')} `;
  return CUES.flatMap(([cue, stems]) => (stems.test(padded) ? cue : []));
}

export const cuesOf = (text: string): string[] => cuesIn(wordsOf(text));

/** With `isBrief` only the nearest words count. */
export function contextFeatures(text: string, start: number, end: number, isBrief = false): string[] {
  const [earlier, later] = [
    text.slice(Math.max(0, start - (isBrief ? 60 : REACH)), start),
    text.slice(end, end + (isBrief ? 60 : 120)),
  ];
  const sentences = earlier.split(SENTENCE_END);
  const [before, after] = [wordsOf(sentences.at(-1)!), wordsOf(later.split(SENTENCE_END)[0]!)];
  const [near, next] = [cuesIn(before.slice(-4)), cuesIn(after.slice(0, 5))];
  const features = [
    `before1~${before.at(-1) ?? ''}`,
    `before2~${before.slice(-2).join(' ')}`,
    `after1~${after[0] ?? ''}`,
    `after2~${after.slice(0, 2).join(' ')}`,
    `opens:${/\S?\s?$/.exec(earlier)![0].replace(/[\p{L}\d]/u, 'a')}`,
    `closes:${later
      .slice(0, 3)
      .replace(/\p{Lu}/gu, 'A')
      .replace(/[\p{Ll}\d]/gu, 'a')}`,
    ...near.map((cue) => `near:${cue}`),
    ...next.map((cue) => `next:${cue}`),
    ...after.slice(0, 6).map((word) => `after~${word}`),
  ];
  if (isBrief) return features;
  const cues = cuesIn(before.slice(-25));
  const previous = wordsOf(sentences.at(-2) ?? '');
  return [
    ...features,
    `cues=${cues.length > 0 ? 'some' : 'none'}`,
    ...cues.flatMap((cue, at) => [`cue:${cue}`, ...cues.slice(at + 1).map((other) => `cue:${cue}+${other}`)]),
    ...cuesIn(after).map((cue) => `later:${cue}`),
    ...(previous.length <= 5 ? cuesIn(previous).map((cue) => `heading:${cue}`) : []),
    ...before.slice(-12).map((word) => `before~${word}`),
    `at${binOf(start, 400, 1000, 3000)}`,
    `share${binOf(start / text.length, 0.5, 0.9)}`,
  ];
}
