// Stand-ins on loopback for the services of AWS that docai talks to besides S3.
import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Gives its address. It ends with the test. */
export async function standIn(answer: (asked: IncomingMessage, body: string, response: ServerResponse) => unknown) {
  const server = createServer(async (asked, response) => answer(asked, await text(asked), response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** SQS's JSON protocol. A message that was received stays hidden until `showAgain`, which stands for the time that passes. */
export async function sqsStandIn() {
  const messages = new Map<string, { Body: string; isHidden: boolean }>();
  const changes = new EventEmitter();
  const shown = () => [...messages].filter(([, { isHidden }]) => !isHidden);
  let sent = 0;

  const actions: Record<string, (input: never) => unknown> = {
    async ReceiveMessage({ MaxNumberOfMessages = 1 }) {
      while (shown().length === 0) await once(changes, 'change');
      const Messages = shown()
        .slice(0, MaxNumberOfMessages)
        .map(([id, message]) => {
          message.isHidden = true;
          const MD5OfBody = createHash('md5').update(message.Body).digest('hex');
          return { MessageId: id, ReceiptHandle: id, Body: message.Body, MD5OfBody };
        });
      return { Messages };
    },
    DeleteMessageBatch({ Entries }: { Entries: { Id: string; ReceiptHandle: string }[] }) {
      for (const { ReceiptHandle } of Entries) messages.delete(ReceiptHandle);
      return { Successful: Entries.map(({ Id }) => ({ Id })) };
    },
    GetQueueAttributes: () => ({ Attributes: { ApproximateNumberOfMessages: String(shown().length) } }),
  };
  const origin = await standIn(async ({ headers }, body, response) => {
    const input = JSON.parse(body);
    response.setHeader('content-type', 'application/x-amz-json-1.0');
    if (input.QueueUrl !== url) {
      const error = { __type: 'com.amazonaws.sqs#QueueDoesNotExist', message: 'The specified queue does not exist.' };
      return response.writeHead(400).end(JSON.stringify(error));
    }
    response.end(JSON.stringify(await actions[String(headers['x-amz-target']).split('.')[1]!]!(input as never)));
  });
  const url: string = `${origin}/123456789012/docai`;
  return {
    url,
    bodies: () => [...messages.values()].map(({ Body }) => Body),
    send(...bodies: string[]) {
      for (const Body of bodies) messages.set(String(sent++), { Body, isHidden: false });
      changes.emit('change');
    },
    showAgain() {
      for (const message of messages.values()) message.isHidden = false;
      changes.emit('change');
    },
  };
}

/** As S3 sends it. The keys are given as they are encoded there. */
export const s3Message = (bucket: string, keys: string[], eventName = 'ObjectCreated:Put') =>
  JSON.stringify({
    Records: keys.map((key) => ({
      eventSource: 'aws:s3',
      eventName,
      s3: { bucket: { name: bucket }, object: { key } },
    })),
  });
