import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { InferenceSession } from 'onnxruntime-node';
import { Failure, messageOf } from '../core/errors.ts';
import { loadOnnxRuntime, type OnnxRuntime } from '../core/onnx.ts';
import { packageFile } from '../core/package-files.ts';
import { DIMENSIONS } from '../core/search-index.ts';
import type { ModelOnDisk } from './models.ts';
import { Tokeniser } from './tokeniser.ts';
import { meanDirection } from './vectors.ts';

const opened = new Map<string, Promise<Embedder>>();

export class Embedder {
  readonly tokeniser: Tokeniser;
  readonly #runtime: OnnxRuntime;
  readonly #session: InferenceSession;

  private constructor(tokeniser: Tokeniser, runtime: OnnxRuntime, session: InferenceSession) {
    this.tokeniser = tokeniser;
    this.#runtime = runtime;
    this.#session = session;
  }

  /** A process loads a model once. */
  static of(model: ModelOnDisk): Promise<Embedder> {
    async function open(): Promise<Embedder> {
      const runtime = await loadOnnxRuntime();
      try {
        const session = model.quickerGraph
          ? await runtime.open(await readFile(packageFile(model.quickerGraph)), model.folder)
          : await runtime.open(join(model.folder, model.graph));
        return new Embedder(await Tokeniser.open(model), runtime, session);
      } catch (cause) {
        const message = `The model in ${model.folder} does not load (${messageOf(cause)}). "docai models pull" repairs it.`;
        throw new Failure('internal-error', message, { cause, retryable: false });
      }
    }
    if (!opened.has(model.folder)) opened.set(model.folder, open());
    return opened.get(model.folder)!;
  }

  /** One at a time: a batch is no quicker on one thread, and would make a text's rounding depend on the others. */
  async embed(texts: readonly string[], progress?: () => void): Promise<Float32Array[]> {
    const known = new Map<string, Float32Array>();
    for (const text of new Set(texts)) {
      known.set(text, await this.#meanStateOf(this.tokeniser.encode(text)));
      progress?.();
    }
    return texts.map((text) => known.get(text)!);
  }

  async #meanStateOf(ids: number[]): Promise<Float32Array> {
    const tensorOf = (values: BigInt64Array) => new this.#runtime.Tensor('int64', values, [1, ids.length]);
    const output = await this.#session.run({
      input_ids: tensorOf(BigInt64Array.from(ids, BigInt)),
      attention_mask: tensorOf(new BigInt64Array(ids.length).fill(1n)),
      token_type_ids: tensorOf(new BigInt64Array(ids.length)),
    });
    const states = output.last_hidden_state!.data as Float32Array;
    return meanDirection(ids.map((_, token) => states.subarray(token * DIMENSIONS, (token + 1) * DIMENSIONS)));
  }
}
