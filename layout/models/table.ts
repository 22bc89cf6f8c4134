// Written by `npm run fit:layout`. A positive weight speaks for a table.
import type { Model } from './logistic.ts';

export const TABLE_MODEL: Model = {
  "bias": -1.78,
  "weights": {
    "ruled": -0.05,
    "innerRules": 1.45,
    "headed": 0.84,
    "thirdRow": 0.73,
    "moreRows": 1.5,
    "manyRows": 0.37,
    "thirdColumn": 0.61,
    "moreColumns": 1.6,
    "holes": -1.37,
    "loneCells": -0.79,
    "fullFirstRow": 0.08,
    "values": 1.07,
    "noWords": 0,
    "formulas": 0,
    "lowerCase": -1.35,
    "bullets": -0.74,
    "labels": -2.98,
    "textColumns": 0.68,
    "onlyText": -1.62,
    "termsFirst": 0.04,
    "readsOn": -0.98,
    "ragged": -0.66,
    "brokenCells": -0.04,
    "mixedSizes": -0.4,
    "titledCards": -0.54,
    "unevenRows": -0.81,
    "tallCells": -0.35,
    "drawnByRow": 0.9,
    "drawnByColumn": -2.65
  }
};
