// A service in another language, which knows the contracts only as schema files.
//
//   node envelopes.mjs write CONTRACTS   prints good and damaged envelopes, each with Ajv's verdict
//   node envelopes.mjs read CONTRACTS    prints what it makes of each envelope on standard input

import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** @typedef {{type: string, version: string, timestamp: string, data: any, metadata: any}} Envelope */

const [action, folder] = process.argv.slice(2);
const ajv = addFormats(new Ajv({ strict: false }));
for (const kind of ["shared", "events"]) {
  for (const file of readdirSync(join(folder, kind))) {
    ajv.addSchema(JSON.parse(readFileSync(join(folder, kind, file), "utf8")), `file:///${kind}/${file}`);
  }
}

const uuid = { type: "string", format: "uuid" };
const isEnvelope = ajv.compile({
  type: "object",
  required: ["messageId", "correlationId", "type", "version", "source", "timestamp", "data", "metadata"],
  additionalProperties: false,
  properties: {
    messageId: uuid,
    correlationId: uuid,
    type: { type: "string", pattern: "^[A-Z][A-Za-z]*(\\.[A-Z][A-Za-z]*)+$" },
    version: { type: "string", pattern: "^[0-9]+\\.[0-9]+$" },
    source: { type: "string", minLength: 1 },
    timestamp: { type: "string", format: "date-time" },
    data: true,
    metadata: { type: "object" },
  },
});

/** @param {Envelope} envelope @returns {boolean} */
function isValid(envelope) {
  const name = envelope.type.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
  const isPayload = ajv.getSchema(`file:///events/${name}.v${Number.parseInt(envelope.version)}.json`);
  return isEnvelope(envelope) && isPayload(envelope.data);
}

/** As .NET writes a `DateTimeOffset`. */
const time = "2030-03-01T08:15:00.1234567+00:00";
const id = randomUUID();
const amount = { amountMinor: Number.MAX_SAFE_INTEGER, currency: "KWD" };
const account = { accountId: id, iban: "XK051212012345678906" };
const order = { orderId: id, placedAt: time, channel: "web" };
const lines = [{ sku: "Größe \"L\" \u{1f4e6}\n", quantity: 2, unitPrice: amount }];
const payment = { method: "invoice", dueOn: "2032-02-29" };
const settled = { schemaVersion: "1.1", eventType: "refunded", paymentId: id, settledAt: time };
const events = [
  ["Transfers.Transfer.Requested", "1.0", { transferId: id, sourceAccountId: id, targetAccountId: id, amount }],
  ["Transfers.Transfer.Requested", "2.0", { transferId: id, source: account, target: account, amount }],
  ["Transfers.Transfer.Debited", "1.0", { transferId: id, amount }],
  ["Transfers.Transfer.Completed", "1.0", { transferId: id, completedAt: time }],
  ["Transfers.Transfer.Failed", "1.0", { transferId: id, reason: "account-closed" }],
  ["Orders.OrderPlaced", "1.0", { ...order, ...amount }],
  ["Orders.OrderPlaced", "2.0", { ...order, lines, total: amount, payment, giftNote: null }],
  ["Payments.PaymentSettled", "1.1", { ...settled, ...amount }],
];

/**
 * Each copy of `value` with one part removed or replaced. No text is put in, since a tolerant reader
 * takes unlisted enum values and Ajv does not.
 * @param {any} value @returns {Generator<any>}
 */
function* damaged(value) {
  for (const key of typeof value === "object" && value ? Object.keys(value) : []) {
    for (const part of [undefined, null, -1, 0.5, true, [], ...damaged(value[key])]) {
      yield Object.assign(structuredClone(value), { [key]: part });
    }
  }
}

if (action === "write") {
  for (const [type, version, payload] of events) {
    for (const data of [payload, ...damaged(payload)]) {
      const head = { messageId: randomUUID(), correlationId: id, type, version, source: "node", timestamp: time };
      const envelope = JSON.parse(JSON.stringify({ ...head, data, metadata: { userId: null } }));
      console.log(JSON.stringify({ envelope, valid: isValid(envelope), milliseconds: Date.parse(time) }));
    }
  }
} else {
  for (const envelope of readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line))) {
    const { data, metadata: { causationId }, timestamp } = envelope;
    console.log(JSON.stringify({ valid: isValid(envelope), data, causationId, milliseconds: Date.parse(timestamp) }));
  }
}
