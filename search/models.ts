import { Failure } from '../core/errors.ts';
import { folderOf, missingFiles, pullModel, type ModelFiles } from '../core/model-files.ts';
import type { EmbeddingModelName } from '../core/search-index.ts';
import type { Settings } from '../core/settings.ts';

export interface EmbeddingModel extends ModelFiles {
  graph: string;
  /** A file of the package that is run in the place of `graph`, with its weights. */
  quickerGraph?: string;
  /** What it was trained on, with the opening and the closing token. */
  maxTokens: number;
  /** What a process holds once it has loaded the model and its tokeniser. */
  memoryBytes: number;
}

/** A model's name stands for its vectors: other weights need another name. */
export const EMBEDDING_MODELS: Record<EmbeddingModelName, EmbeddingModel> = {
  english: {
    name: 'all-MiniLM-L6-v2',
    repository: 'Xenova/all-MiniLM-L6-v2',
    commit: '751bff37182d3f1213fa05d7196b954e230abad9',
    graph: 'model_quantized.onnx',
    // Made by scripts/embeddings/merging_graph.py.
    quickerGraph: 'models/english-graph.onnx',
    maxTokens: 256,
    memoryBytes: 80 * 2 ** 20,
    files: [
      {
        path: 'onnx/model_quantized.onnx',
        bytes: 22_972_370,
        sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
      },
      {
        path: 'tokenizer.json',
        bytes: 711_661,
        sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      },
    ],
  },
  multilingual: {
    name: 'paraphrase-multilingual-MiniLM-L12-v2',
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    commit: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    // Made by scripts/embeddings/bert_graph.py. It reads the weights from the file beside it.
    graph: 'multilingual-graph.onnx',
    maxTokens: 128,
    memoryBytes: 600 * 2 ** 20,
    files: [
      {
        path: 'model.safetensors',
        bytes: 470_641_600,
        sha256: 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
      },
      {
        path: 'tokenizer.json',
        bytes: 9_081_518,
        sha256: '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
      },
      {
        path: 'models/multilingual-graph.onnx',
        bytes: 51_749,
        sha256: 'be34ec46bb8ecef08dd355a5443b248c7743b081761d1c5c17bd8808001418ab',
        isShipped: true,
      },
    ],
  },
};

/** A model, and where its files are. */
export type ModelOnDisk = EmbeddingModel & { folder: string };

export const chosenModel = ({ indexing }: Pick<Settings, 'indexing'>): EmbeddingModel =>
  EMBEDDING_MODELS[indexing.model];

/** The model of the settings, fetched first where that is allowed. */
export async function modelOnDisk(settings: Settings): Promise<ModelOnDisk> {
  const model = { ...chosenModel(settings), folder: folderOf(chosenModel(settings), settings) };
  if (settings.models.download) await pullModel(model, settings);
  else if ((await missingFiles(model, settings)).length > 0) {
    const message = `The model ${model.name} is not in ${settings.models.dir}, and DOCAI_MODELS_DOWNLOAD is off.`;
    throw new Failure('source-unavailable', message, { retryable: false });
  }
  return model;
}
