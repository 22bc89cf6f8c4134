import { Failure } from '../core/errors.ts';
import { HAND_OFF } from '../core/step-state.ts';
import { handOffResult, type HandedOff } from '../store/hand-offs.ts';
import { messageFor } from './hand-off/message.ts';
import { Receiver } from './hand-off/receiver.ts';
import type { Endpoint } from './hand-off/request.ts';
import type { Step } from './step.ts';

const DAYS_OF_TRYING = 3;

const receivers = new WeakMap<Endpoint, Receiver>();

function receiverAt(endpoint: Endpoint | undefined): Receiver {
  if (!endpoint) throw new Failure('receiver-unavailable', 'DOCAI_HANDOFF_URL is not set here.', { retryable: false });
  if (!receivers.has(endpoint)) receivers.set(endpoint, new Receiver(endpoint));
  return receivers.get(endpoint)!;
}

export const handOff: Step<HandedOff> = {
  name: HAND_OFF,
  needs: [],
  isLast: true,
  // The chart names the step in every pod, and gives the address only to those that post.
  isConfigured: ({ handOff, stepLists }) => Boolean(handOff ?? stepLists.DOCAI_ENABLED_STEPS?.includes(HAND_OFF)),
  services: ['handOff'],
  storage: handOffResult,
  duplicates: 'ignore',
  version: () => '1',

  async run(input) {
    const { settings, store, document } = input;
    await input.untilStored();
    const snapshot = await store.snapshotOf(document);
    if (!snapshot || (snapshot.state === 'current' && (snapshot.status === 'pending' || snapshot.lacksFields)))
      throw new Failure('store-unavailable', 'The results of the other steps are not in ClickHouse yet.');
    const { revision, changedAt, wantedAt } = snapshot;
    const [lastRevision, lastId] = snapshot.last;
    const { digest, ...message } = messageFor(document, snapshot);

    // Steps that ran again and found the same are no news. On a row that has not changed at all, a person has asked.
    const isOldNews = message.id === lastId && revision !== lastRevision;
    try {
      if (!isOldNews) await receiverAt(settings.handOff).deliver(message, settings.retries);
    } catch (error) {
      const days = (Date.now() - Math.max(changedAt, wantedAt) / 1000) / 86_400_000;
      if (!(error instanceof Failure) || error.code !== 'receiver-unavailable' || days < DAYS_OF_TRYING) throw error;
      const cause = `${error.message} It was given up after ${DAYS_OF_TRYING} days.`;
      throw new Failure('hand-off-rejected', cause, { retryable: false });
    }
    return { result: { revision, messageId: message.id, digest }, issues: [], essence: [message.id] };
  },
};
