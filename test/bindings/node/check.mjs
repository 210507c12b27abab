// Drives the package ibmmq, which has no PCF.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import console from "node:console";
import process from "node:process";
import mq from "ibmmq";

const { MQC } = mq;
const { CHECK_CHANNEL, CHECK_ADDRESS, CHECK_USER, CHECK_PASSWORD } = process.env;

function connect(password = CHECK_PASSWORD) {
  const options = new mq.MQCNO();
  if (CHECK_USER) {
    options.Options = MQC.MQCNO_CLIENT_BINDING;
    options.ClientConn = Object.assign(new mq.MQCD(), { ChannelName: CHECK_CHANNEL, ConnectionName: CHECK_ADDRESS });
    options.SecurityParms = Object.assign(new mq.MQCSP(), { UserId: CHECK_USER, Password: password });
  }
  return mq.ConnxPromise("QM1", options);
}

const qmgr = await connect();
const queue = await mq.OpenPromise(
  qmgr,
  Object.assign(new mq.MQOD(), { ObjectName: "DEV.QUEUE.1" }),
  MQC.MQOO_INPUT_SHARED | MQC.MQOO_OUTPUT,
);

/** @param {string} body */
function put(body, options = new mq.MQPMO()) {
  return mq.PutPromise(queue, new mq.MQMD(), options, body);
}

function get(descriptor = new mq.MQMD(), options = new mq.MQGMO()) {
  const buffer = Buffer.alloc(1024);
  return buffer.toString("utf8", 0, mq.GetSync(queue, descriptor, options, buffer));
}

/** @param {string} text */
function correlId(text) {
  return Buffer.from(text.padEnd(MQC.MQ_CORREL_ID_LENGTH, "\0"));
}

async function putAndGet() {
  await put("héllo");
  assert.equal(get(), "héllo");
  assert.throws(get, { mqrc: MQC.MQRC_NO_MSG_AVAILABLE });
}

async function correlIdsOfPublications() {
  const topic = { ObjectString: "dev/node" };
  for (const [asked, want] of [["subscriber", "subscriber"], ["", "publisher"]]) {
    const subscription = { Options: MQC.MQSO_CREATE | MQC.MQSO_SET_CORREL_ID, SubCorrelId: correlId(asked) };
    const { hSub } = await mq.SubPromise(qmgr, queue, Object.assign(new mq.MQSD(), topic, subscription));
    await mq.Put1Promise(
      qmgr,
      Object.assign(new mq.MQOD(), topic, { ObjectType: MQC.MQOT_TOPIC }),
      Object.assign(new mq.MQMD(), { CorrelId: correlId("publisher") }),
      new mq.MQPMO(),
      "news",
    );
    const received = new mq.MQMD();
    assert.equal(get(received), "news");
    assert.deepEqual(received.CorrelId, correlId(want));
    await mq.ClosePromise(hSub, MQC.MQCO_NONE);
  }
}

async function properties() {
  const values = { colour: "green", count: 7, ripe: true };
  const [sent, received] = [0, 1].map(() => mq.CrtMh(qmgr, new mq.MQCMHO()));
  assert.ok(sent && received);
  for (const [name, value] of Object.entries(values)) {
    mq.SetMp(qmgr, sent, new mq.MQSMPO(), name, new mq.MQPD(), value);
  }
  await put("body", Object.assign(new mq.MQPMO(), { OriginalMsgHandle: sent }));
  const options = Object.assign(new mq.MQGMO(), { Options: MQC.MQGMO_PROPERTIES_IN_HANDLE, MsgHandle: received });
  assert.equal(get(new mq.MQMD(), options), "body");
  for (const [name, want] of Object.entries(values)) {
    const got = await new Promise((resolve, reject) => {
      mq.InqMp(qmgr, received, new mq.MQIMPO(), new mq.MQPD(), name, Buffer.alloc(64), (error, _name, value) =>
        error ? reject(error) : resolve(value),
      );
    });
    assert.equal(got, want);
  }
}

async function callbacks() {
  const bodies = ["one", "two", "three"];
  for (const body of bodies) await put(body);
  const options = { Options: MQC.MQGMO_WAIT, WaitInterval: 30000, MatchOptions: MQC.MQMO_NONE };
  /** @type {string[]} */
  const received = [];
  const consumed = new Promise((resolve, reject) => {
    mq.Get(queue, new mq.MQMD(), Object.assign(new mq.MQGMO(), options), (error, _queue, _options, _descriptor, body) => {
      if (error) reject(error);
      else if (received.push(String(body)) === bodies.length) resolve(mq.GetDone(queue));
    });
    mq.Ctl(qmgr, MQC.MQOP_START);
  });
  await consumed;
  assert.deepEqual(received, bodies);
}

async function wrongPassword() {
  await assert.rejects(connect("wrong"), { mqrc: MQC.MQRC_NOT_AUTHORIZED });
}

for (const check of [putAndGet, correlIdsOfPublications, properties, callbacks, ...(CHECK_USER ? [wrongPassword] : [])]) {
  await check();
  console.log("ok", check.name);
}
await mq.DiscPromise(qmgr);
// After Get, the package holds Node's event loop open for ever.
process.exit(0);
