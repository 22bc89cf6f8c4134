import { describe, expect, test } from 'vitest';
import { classify } from '../../classifier/classify.ts';
import { parseModel } from '../../classifier/model.ts';
import { seededRandom, shuffled } from '../../classifier/random.ts';
import { train } from '../../classifier/train.ts';
import { UsageError } from '../../core/errors.ts';
import { compose, parseGrammar } from '../../scripts/classifier/grammar.ts';

const VOCABULARY = {
  recipe: 'flour butter oven bake sugar stir',
  forecast: 'rain wind cloud frost sunny storm',
  'sport/tennis': 'match serve racket volley deuce player',
  'sport/rugby': 'match scrum tackle lineout ruck player',
  none: 'lorem ipsum dolor amet elit tempor',
};
const random = seededRandom(7);
const examples = Object.entries(VOCABULARY).flatMap(([label, words]) =>
  Array.from({ length: 9 }, () => ({ label, text: shuffled(words.split(' '), random).slice(0, 4).join(' ') })),
);
const file = train(examples);
const model = parseModel(JSON.stringify(file));

test.each([
  ['stir the butter and bake', ['recipe']],
  ['frost then wind and rain', ['forecast']],
  ['a volley at deuce with a new racket', ['sport', 'tennis']],
  ['lorem dolor tempor', []],
  ['words that it never met', []],
])('a trained model classifies "%s" as %j', (text, classes) => {
  expect(classify(model, text).classes).toEqual(classes);
});

test('the same examples give the same file, and others another version', () => {
  expect(train(examples)).toEqual(file);
  expect(parseModel(JSON.stringify(train(examples.slice(1)))).version).not.toBe(model.version);
});

test('scores are low when the labels cannot be learned', () => {
  const labels = shuffled(examples, random).map(({ label }) => label);
  const guesser = parseModel(JSON.stringify(train(examples.map(({ text }, at) => ({ text, label: labels[at]! })))));
  const best = examples.map(({ text }) => classify(guesser, text).details.candidates[0]!.score);
  expect(best.reduce((sum, score) => sum + score) / best.length).toBeLessThan(0.6);
});

test('one label is too few', () => {
  expect(() => train(examples.filter(({ label }) => label === 'recipe'))).toThrow(UsageError);
});

test.each([
  [{ format: 2 }, 'Not a classification model'],
  [{ biases: [0] }, 'one bias per label'],
  [{ weights: 'AAAA' }, 'one weight per feature and label'],
])('a model file with %j is refused', (damage, message) => {
  expect(() => parseModel(JSON.stringify({ ...file, ...damage }))).toThrow(message);
});

describe('cues', () => {
  const grammar = parseGrammar('// A comment\n[note x3]\n<Hi|Hello> {name*2-3} ##\n[name words]\nAda Ben');

  test('compose what their patterns allow', () => {
    expect(grammar.orders).toMatchObject([{ label: 'note', count: 3 }]);
    const texts = Array.from({ length: 20 }, () => compose(grammar.orders[0]!.patterns[0]!, grammar, random));
    for (const text of texts) expect(text).toMatch(/^(Hi|Hello)( Ada| Ben){2,3} \d\d$/);
    expect(new Set(texts).size).toBeGreaterThan(10);
  });

  test('name a rule that is missing or defined twice', () => {
    expect(() => compose('{city}', grammar, random)).toThrow('[city] is not defined');
    expect(() => parseGrammar('[a]\nx\n[a]\ny')).toThrow('[a] is defined twice');
  });
});
