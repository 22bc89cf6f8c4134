import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { OpenAPIHono } from '@hono/zod-openapi';
import { contextStorage } from 'hono/context-storage';
import { etag } from 'hono/etag';
import { secureHeaders } from 'hono/secure-headers';
import { packageFile, packageVersion } from '../core/package-files.ts';
import { METRICS_TYPE, metricsOf } from '../pipeline/metrics.ts';
import { authenticate, hasCookie, sameSiteOnly } from './access.ts';
import { addCorrectionRoute } from './api/corrections.ts';
import { addDownloadRoutes } from './api/downloads.ts';
import { addListRoutes } from './api/lists.ts';
import { addReadingRoutes } from './api/reading.ts';
import { addWritingRoutes } from './api/writing.ts';
import type { Env, Services } from './context.ts';
import { addDocumentPage } from './pages/document.tsx';
import { addDocumentsPage } from './pages/documents.tsx';
import { ErrorPage } from './pages/layout.tsx';
import { addOverviewPage } from './pages/overview.tsx';
import { addReviewPage } from './pages/review.tsx';
import { addSignIn, SignInPage } from './pages/sign-in.tsx';
import { addUploadsPage } from './pages/uploads.tsx';
import { Problem, PROBLEM_TYPE, problemOf } from './problem.ts';

const ASSETS: Record<string, [folder: string, type: string]> = {
  '.css': ['web/assets', 'text/css'],
  '.svg': ['web/assets', 'image/svg+xml'],
  '.js': ['dist/web/browser', 'text/javascript'],
};

const NOTHING = { defaultSrc: ["'none'"], frameAncestors: ["'none'"], baseUri: ["'none'"] };
const SELF = ["'self'"];
const pageHeaders = secureHeaders({
  strictTransportSecurity: false,
  referrerPolicy: 'same-origin',
  contentSecurityPolicy: {
    ...NOTHING,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    formAction: SELF,
  },
});
const apiHeaders = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: { ...NOTHING, sandbox: [] },
});

const isForPrograms = (path: string): boolean => path.startsWith('/api/') || path === '/metrics';

export function createApp(services: Services): OpenAPIHono<Env> {
  const { settings, log } = services;
  const app = new OpenAPIHono<Env>();
  app.use(contextStorage());
  app.use((c, next) => (isForPrograms(c.req.path) ? apiHeaders : pageHeaders)(c, next), sameSiteOnly(settings.web));

  app.get('/healthz', (c) => c.text('ok\n'));
  app.get('/assets/:name{[a-z-]+[.](?:css|svg|js)}', etag(), async (c) => {
    const [folder, type] = ASSETS[extname(c.req.param('name'))]!;
    const text = await readFile(packageFile(`${folder}/${c.req.param('name')}`), 'utf8').catch(() => undefined);
    return text ? c.body(text, 200, { 'content-type': type, 'cache-control': 'no-cache' }) : c.notFound();
  });
  addSignIn(app, settings);

  app.use(authenticate(settings.web), (c, next) => {
    c.header('cache-control', 'no-store');
    return next();
  });
  const metrics = metricsOf(services.background, services.settings, services.census);
  app.get('/metrics', async (c) => c.body(await metrics(), 200, { 'content-type': METRICS_TYPE }));
  app.route('/api', createApi(services));
  for (const add of [addOverviewPage, addDocumentsPage, addUploadsPage, addDocumentPage, addReviewPage])
    add(app, services);
  app.all('*', () => Promise.reject(new Problem(404, 'There is nothing at this address.')));

  return app.onError((error, c) => {
    const problem = problemOf(error);
    if (problem.status >= 500) log.error({ route: c.req.path, cause: error.stack }, 'a request failed');
    if (problem.status === 401) c.header('www-authenticate', 'Bearer');
    // What is left of a body that was turned away is not waited for.
    if (!c.env.incoming.complete) c.header('connection', 'close');
    if (isForPrograms(c.req.path))
      return c.body(JSON.stringify(problem), problem.status, { 'content-type': PROBLEM_TYPE });
    return c.html(
      problem.status === 401 ? (
        <SignInPage next={c.env.incoming.url} hasEnded={hasCookie(c)} />
      ) : (
        <ErrorPage problem={problem} />
      ),
      problem.status,
    );
  });
}

function createApi(services: Services): OpenAPIHono<Env> {
  const api = new OpenAPIHono<Env>({
    defaultHook(result) {
      if (!result.success) throw result.error;
    },
  });
  for (const add of [addReadingRoutes, addListRoutes, addDownloadRoutes, addWritingRoutes, addCorrectionRoute])
    add(api, services);
  api.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  const about = {
    info: { title: 'docai', version: packageVersion() },
    servers: [{ url: '/api' }],
    security: [{ token: [] }],
  };
  api.get('/openapi.json', (c) => c.json(api.getOpenAPI31Document({ openapi: '3.1.0', ...about })));
  return api;
}
