import {
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SQSClient,
} from '@aws-sdk/client-sqs';
import type { Settings } from '../core/settings.ts';
import { regionOf } from './aws-regions.ts';
import { credentialsOf, SILENCE_LIMITS } from './credentials.ts';

export interface QueueMessage {
  id: string;
  body: string;
  receipt: string;
}

/** The most that SQS allows of both. */
const RECEIVE = { MaxNumberOfMessages: 10, WaitTimeSeconds: 20 };
/** A message that is not deleted comes again after this. It outlasts a slow insert, whatever the queue's own setting is. */
const HIDDEN_SECONDS = 120;

export class SqsQueue {
  readonly #client: SQSClient;
  readonly #url: string;

  constructor(url: URL, s3: Settings['s3']) {
    const region = regionOf(url, s3.region) ?? 'us-east-1';
    const credentials = credentialsOf(s3, region);
    this.#client = new SQSClient({ endpoint: url.origin, region, credentials, requestHandler: SILENCE_LIMITS });
    this.#url = url.origin + url.pathname;
  }

  /** Waits for messages, and gives none if none comes for a while. */
  async receive(abortSignal: AbortSignal): Promise<QueueMessage[]> {
    const command = new ReceiveMessageCommand({ QueueUrl: this.#url, VisibilityTimeout: HIDDEN_SECONDS, ...RECEIVE });
    const { Messages = [] } = await this.#client.send(command, { abortSignal });
    return Messages.map(({ MessageId, Body, ReceiptHandle }) => ({
      id: MessageId!,
      body: Body ?? '',
      receipt: ReceiptHandle!,
    }));
  }

  async delete(messages: QueueMessage[]): Promise<void> {
    if (messages.length === 0) return;
    const Entries = messages.map(({ receipt }, at) => ({ Id: String(at), ReceiptHandle: receipt }));
    // The answer is a success even when some have failed.
    const { Failed = [] } = await this.#client.send(new DeleteMessageBatchCommand({ QueueUrl: this.#url, Entries }));
    if (Failed[0]) throw new Error(`${Failed.length} could not be deleted (${Failed[0].Code})`);
  }

  /** About how many messages wait. It takes none. */
  async length(): Promise<number> {
    const { Attributes } = await this.#client.send(
      new GetQueueAttributesCommand({ QueueUrl: this.#url, AttributeNames: ['ApproximateNumberOfMessages'] }),
    );
    return Number(Attributes?.ApproximateNumberOfMessages);
  }

  close(): void {
    this.#client.destroy();
  }
}
