import { loadDefinitions } from '../../classifier/model-choice.ts';
import { folderOf, missingFiles } from '../../core/model-files.ts';
import { loadOnnxRuntime } from '../../core/onnx.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { VARIABLES } from '../../core/variables.ts';
import { addedCodes, findLanguages, recogniserOf } from '../../ocr/languages/installed.ts';
import { chosenModel } from '../../search/models.ts';
import { loadTrustStore } from '../../signatures/trust-store.ts';
import { signaturesVersion } from '../../signatures/version.ts';
import { check, failure, ok, warning, type Finding } from './finding.ts';

/** Kubernetes adds such variables for each Service whose name starts with docai. */
const OF_A_SERVICE = /_(?:SERVICE_HOST|SERVICE_PORT|PORT)(?:_|$)/;

export async function* checkInstallation(settings: PipelineSettings): AsyncGenerator<Finding> {
  yield check('settings', 'Mend the file, or unset its variable: see docs/settings.md.', async () => {
    if (process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0')
      return failure(
        'NODE_TLS_REJECT_UNAUTHORIZED=0 lets anyone pose as your servers.',
        'Unset it, and use NODE_EXTRA_CA_CERTS.',
      );
    await loadDefinitions(settings);
    loadTrustStore(settings.signatures.trustStore);
    signaturesVersion(settings.signatures);
    const unknown = Object.keys(process.env).filter(
      (name) => name.startsWith('DOCAI_') && !OF_A_SERVICE.test(name) && !VARIABLES.some((known) => known === name),
    );
    if (unknown.length > 0)
      return warning(`docai does not know ${unknown.join(', ')}.`, 'Check the spelling in docs/settings.md.');
    return ok(`Steps: ${settings.steps.join(', ') || 'none'}.`);
  });

  for (const { name, plugin } of settings.graph.steps) {
    if (!plugin || settings.disabledSteps.includes(name)) continue;
    yield check(`plugin ${name}`, 'Mend its module or its values: see docs/steps.md.', async () =>
      ok(`Version ${await plugin.version()}, from ${plugin.path}.`),
    );
  }

  if (settings.extraction.ocr.enable) {
    yield check('ocr', 'Add the data as docs/ocr.md says, or change DOCAI_OCR_LANGUAGES.', async () => {
      const languages = findLanguages(settings.extraction);
      const added = addedCodes(settings.extraction.modelsDir);
      for (const language of languages) if (added.includes(language.code)) await recogniserOf(language);
      return ok(`Languages: ${languages.map(({ code }) => code).join(', ')}.`);
    });
  }

  if (!settings.steps.some((step) => step === 'indexing' || step === 'signature-recognition')) return;
  yield check('models', 'Use the image, or set DOCAI_ENABLED_STEPS=text-extraction,classification.', async () => {
    await loadOnnxRuntime();
    if (!settings.steps.includes('indexing')) return ok('ONNX Runtime loads.');
    const model = chosenModel(settings);
    const folder = folderOf(model, settings);
    if ((await missingFiles(model, settings, true)).length === 0) return ok(`${model.name} is whole, in ${folder}.`);
    const willCome = settings.models.download && (await missingFiles(model, settings)).length > 0;
    return willCome
      ? warning(`${model.name} will be fetched when it is first needed.`, 'To work offline, run "docai models pull".')
      : failure(
          `${model.name} is missing or damaged in ${folder}.`,
          'Run "docai models pull", or build the image with it in MODELS.',
        );
  });
}
