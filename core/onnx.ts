import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { Failure, messageOf } from './errors.ts';

export interface OnnxRuntime {
  Tensor: typeof Tensor;
  /** A model that is given as bytes may name files of `weightsFolder`. */
  open(model: string | Uint8Array, weightsFolder?: string): Promise<InferenceSession>;
}

const OPTIONS: InferenceSession.SessionOptions = {
  // There is a process for each core.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  // Inputs differ in size, and it would keep a plan for each.
  enableMemPattern: false,
  logSeverityLevel: 3,
};

/** The one place that loads onnxruntime-node. */
export async function loadOnnxRuntime(): Promise<OnnxRuntime> {
  // Its published builds report their use to Microsoft, unless this is set before they start.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    const { InferenceSession, Tensor } = await import('onnxruntime-node');
    return {
      Tensor,
      open: (model, weightsFolder) =>
        InferenceSession.create(model as string, {
          ...OPTIONS,
          ...(weightsFolder && { extra: { session: { model_external_initializers_file_folder_path: weightsFolder } } }),
        }),
    };
  } catch (cause) {
    const message =
      `onnxruntime-node does not load on this machine (${messageOf(cause).split('\n')[0]}). ` +
      'Use the container image, or leave this step out with --steps.';
    throw new Failure('internal-error', message, { cause, retryable: false });
  }
}
