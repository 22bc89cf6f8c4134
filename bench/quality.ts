// Puts the public corpus through the built command, and prints its scores beside their targets.
// Usage: npm run bench:quality [-- suite...]. The exit code is 1 when a target is missed.
import { measureBoxes } from './boxes.ts';
import { measureBooks, measureShipped, measureTrained } from './classes.ts';
import { scoreSuite } from './corpus.ts';
import { measurePackets, measureWholeFiles } from './packets.ts';
import { measureAmounts, measureLanguages } from './ocr/generated.ts';
import { measureCorpus, measureReceipts } from './ocr/real-scans.ts';
import { SHIPPED_CODES } from '../ocr/languages/installed.ts';
import { measureFields, measureFieldTime, measureSureFields } from './fields.ts';
import { CONTRACT_KINDS, measureContracts } from './signed-contracts.ts';
import { measureOtherSources, measureTyped } from './signature-sources.ts';
import { measureFalseAlarms, measureSignatureTimes } from './signatures.ts';
import { runSuites, type Suites } from './suites.ts';
import { measureTagged } from './tagged.ts';

const MORE_OF_BOXES = [{ name: 'holds_words' }, { name: 'right_when_moved' }, { name: 'blocks' }];

const AMOUNTS = [
  { name: 'wrong_unmarked', atMost: 0.01 },
  { name: 'wrong' },
  { name: 'right_but_marked' },
  { name: 'amounts' },
];

const SUITES: Suites = {
  layout: [
    () => scoreSuite('layout', 'text-extraction'),
    { name: 'overall', atLeast: 0.94 },
    { name: 'nid' },
    { name: 'teds' },
    { name: 'mhs' },
  ],
  tagged: [
    measureTagged,
    { name: 'overall', atLeast: 0.945 },
    { name: 'nid' },
    { name: 'teds', atLeast: 0.9 },
    { name: 'mhs' },
    { name: 'set_aside_overall', atLeast: 0.93 },
    { name: 'set_aside_teds', atLeast: 0.885 },
  ],
  tables: [
    () => scoreSuite('tables', 'text-extraction'),
    { name: 'f1', atLeast: 0.98 },
    { name: 'precision' },
    { name: 'recall' },
  ],
  ocr: [
    measureCorpus,
    { name: 'books_cer', atMost: 0.005 },
    { name: 'held_out_books_cer' },
    { name: 'magazines_cer', atMost: 0.024 },
    { name: 'receipts_f1', atLeast: 0.82 },
  ],
  'ocr-receipts': [
    measureReceipts,
    { name: 'f1', atLeast: 0.8 },
    { name: 'held_out_f1' },
    { name: 'lowest_f1', atLeast: 0.5 },
    ...AMOUNTS,
  ],
  'ocr-amounts': [measureAmounts, ...AMOUNTS, { name: 'lost' }],
  'ocr-languages': [
    measureLanguages,
    ...SHIPPED_CODES.map((name) => ({ name, atMost: ['ara', 'chi_sim'].includes(name) ? 0.05 : 0.02 })),
  ],
  formats: [() => scoreSuite('formats', 'text-extraction'), { name: 'passed', atLeast: 99 }, { name: 'total' }],
  inbox: [() => scoreSuite('inbox', 'text-extraction'), { name: 'passed', atLeast: 65 }, { name: 'total' }],
  boxes: [() => measureBoxes('born-digital'), { name: 'right', atLeast: 0.95 }, ...MORE_OF_BOXES],
  'turned-boxes': [() => measureBoxes('turned'), { name: 'right', atLeast: 0.95 }, ...MORE_OF_BOXES],
  // An upright box around slanted lines cannot help holding some words of the lines next to them.
  'skewed-boxes': [() => measureBoxes('skewed'), { name: 'right' }, ...MORE_OF_BOXES],
  // Five of the files test a signature's verdict.
  cases: [
    () => scoreSuite('cases', 'text-extraction', 'signature-recognition'),
    { name: 'passed', atLeast: 49 },
    { name: 'total' },
  ],
  digital: [() => scoreSuite('digital', 'signature-recognition'), { name: 'passed', atLeast: 23 }, { name: 'total' }],
  handwritten: [
    () => scoreSuite('handwritten', 'signature-recognition'),
    { name: 'f1', atLeast: 0.92 },
    { name: 'page_accuracy', atLeast: 0.98 },
    { name: 'precision' },
    { name: 'recall' },
  ],
  'other-sources': [
    measureOtherSources,
    { name: 'f1', atLeast: 0.82 },
    { name: 'called_unsigned', atMost: 0.02 },
    ...['held_out_f1', 'called_signed', 'unsigned_to_review', 'third_f1', 'third_faded_f1', 'third_sideways_f1'].map(
      (name) => ({
        name,
      }),
    ),
  ],
  typed: [measureTyped, { name: 'held_out', atLeast: 0.98 }, { name: 'all', atLeast: 0.98 }, { name: 'without_mark' }],
  'false-alarms': [
    measureFalseAlarms,
    { name: 'flagged_share', atMost: 0.005 },
    { name: 'flagged' },
    { name: 'possible' },
    { name: 'pages' },
  ],
  contracts: [
    measureContracts,
    { name: 'found', atLeast: 0.95 },
    ...CONTRACT_KINDS.map((name) => ({ name })),
    { name: 'verdict_right' },
    { name: 'unsigned_right' },
  ],
  'signature-time': [
    measureSignatureTimes,
    { name: 'scan_seconds', atMost: 0.25 },
    { name: 'scan_alone_seconds' },
    { name: 'text_page_ms', atMost: 5 },
    { name: 'text_page_ratio' },
  ],
  packets: [measurePackets, { name: 'f1', atLeast: 0.88 }, { name: 'precision' }, { name: 'recall' }],
  'whole-files': [measureWholeFiles, { name: 'split_share', atMost: 0.02 }, { name: 'split' }, { name: 'files' }],
  classes: [
    measureShipped,
    { name: 'accuracy', atLeast: 0.82 },
    { name: 'accuracy_tobacco3482' },
    { name: 'coverage' },
    { name: 'calibration_error' },
    { name: 'document_ms', atMost: 5 },
  ],
  'classes-trained': [
    measureTrained,
    { name: 'five_examples', atLeast: 0.78 },
    { name: 'accuracy', atLeast: 0.9 },
    { name: 'accuracy_tobacco3482', atLeast: 0.86 },
    { name: 'accuracy_at_80', atLeast: 0.96 },
    { name: 'calibration_error', atMost: 0.05 },
    { name: 'training_seconds', atMost: 30 },
  ],
  'classes-books': [measureBooks, { name: 'pages' }, { name: 'without_class' }, { name: 'after_training' }],
  'fields-einvoices': [() => measureFields('einvoices'), { name: 'f1', atLeast: 1 }],
  'fields-invoices': [
    () => measureFields('invoices'),
    { name: 'f1_header', atLeast: 0.88 },
    { name: 'f1_line_items', atLeast: 0.8 },
  ],
  'fields-receipts': [() => measureFields('receipts'), { name: 'f1', atLeast: 0.82 }],
  'fields-contracts': [() => measureFields('contracts'), { name: 'f1', atLeast: 0.82 }],
  'fields-time': [
    measureFieldTime,
    ...['invoice', 'receipt', 'contract'].map((kind) => ({ name: `${kind}_page_ms`, atMost: 30 })),
  ],
  'fields-sure': [measureSureFields, { name: 'right', atLeast: 0.97 }, { name: 'share', atLeast: 0.7 }],
};

await runSuites(SUITES);
