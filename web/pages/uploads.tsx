import type { Hono } from 'hono';
import { addressOf, LOCAL_BUCKET } from '../../core/document.ts';
import { formatSize } from '../../core/sizes.ts';
import type { Env, Services } from '../context.ts';
import { uploadPlaces } from '../places.ts';
import { Problem } from '../problem.ts';
import { Layout, UploadButton } from './layout.tsx';

/** The browser fills in the lists, from its own record. */
export function addUploadsPage(app: Hono<Env>, { settings }: Services): void {
  const place = uploadPlaces(settings)[0]!;
  const target = place.bucket === LOCAL_BUCKET ? 'the data folder' : addressOf(place);
  app.get('/uploads', (c) => {
    if (!c.var.mayWrite) throw new Problem(403, 'Your token may only read.');
    return c.html(
      <Layout title="Uploads" section="/uploads" mayWrite>
        <h1>Uploads</h1>
        <div class="card drop-zone">
          <h2>Drop files or folders on any page</h2>
          <div class="answers">
            <UploadButton />
            <button type="button" data-upload="folder">
              Upload a folder
            </button>
          </div>
          <p class="quiet">
            {`They go to ${target}, up to ${formatSize(settings.maxFileSize)} each. This browser lists here what became of them.`}
          </p>
        </div>
        <div id="uploads" class="stack" />
      </Layout>,
    );
  });
}
