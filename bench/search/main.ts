// Usage: npm run bench:search [-- suite...]. The suite relevance needs OpenSearch, as npm run test:services does.
import { runSuites } from '../suites.ts';
import { indexingCost } from './indexing-cost.ts';
import { millionChunks } from './million-chunks.ts';
import { paraphrases } from './paraphrases.ts';
import { relevance } from './relevance.ts';

await runSuites({
  relevance: [
    relevance,
    { name: 'hybrid_first_five', atLeast: 0.95 },
    { name: 'hybrid_mrr' },
    { name: 'hybrid_lead', atLeast: 0 },
  ],
  paraphrases: [paraphrases, { name: 'lead_seen', atLeast: 0 }, { name: 'lead_unseen', atLeast: 0 }],
  million: [
    millionChunks,
    { name: 'p95_ms', atMost: 150 },
    { name: 'filtered_p95_ms', atMost: 150 },
    { name: 'recall', atLeast: 0.95 },
    { name: 'growth', atMost: 2 },
  ],
  indexing: [indexingCost, { name: 'times_model', atMost: 1.2 }],
});
