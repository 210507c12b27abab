"""Drives the binding that the argument names: pymqi or ibmmq, which share an API."""

import importlib
import os
import queue
import sys
import unittest
from typing import Any

BINDING = sys.argv[1]
mq: Any = importlib.import_module(BINDING)
MQC = mq.CMQC
WAIT_SECONDS = 30


def connect(password: str | None = None) -> Any:
    if "CHECK_USER" not in os.environ:
        return mq.connect("QM1")
    return mq.connect(
        "QM1",
        os.environ["CHECK_CHANNEL"],
        os.environ["CHECK_ADDRESS"],
        os.environ["CHECK_USER"],
        password or os.environ["CHECK_PASSWORD"],
    )


def correl_id(text: bytes) -> bytes:
    return text.ljust(MQC.MQ_CORREL_ID_LENGTH, b"\0")


class Connected(unittest.TestCase):
    def setUp(self) -> None:
        self.qmgr = connect()
        self.addCleanup(self.qmgr.disconnect)
        options = MQC.MQOO_INPUT_SHARED | MQC.MQOO_OUTPUT
        self.queue = mq.Queue(self.qmgr, "DEV.QUEUE.1", options)
        self.addCleanup(self.queue.close)


class Messaging(Connected):
    def test_put_and_get_more_than_the_first_buffer_holds(self) -> None:
        body = bytes(range(256)) * 400
        self.queue.put(body)
        self.assertEqual(self.queue.get(), body)

    def test_backout(self) -> None:
        self.queue.put(b"undone", mq.MD(), mq.PMO(Options=MQC.MQPMO_SYNCPOINT))
        self.qmgr.backout()
        with self.assertRaises(mq.MQMIError) as refusal:
            self.queue.get()
        self.assertEqual(refusal.exception.reason, MQC.MQRC_NO_MSG_AVAILABLE)

    def test_correl_ids_of_publications(self) -> None:
        publisher, subscriber = correl_id(b"publisher"), correl_id(b"subscriber")
        for asked, want in (subscriber, subscriber), (correl_id(b""), publisher):
            options = MQC.MQSO_CREATE | MQC.MQSO_SET_CORREL_ID
            descriptor = mq.SD(Options=options, SubCorrelId=asked)
            descriptor.set_vs("ObjectString", "dev/python")
            subscription = mq.Subscription(self.qmgr)
            # A Subscription closes its queue, so it gets a handle of its own.
            options = MQC.MQOO_INPUT_SHARED
            destination = mq.Queue(self.qmgr, "DEV.QUEUE.2", options)
            subscription.sub(sub_desc=descriptor, sub_queue=destination)
            topic = mq.Topic(self.qmgr, topic_string="dev/python")
            topic.open(open_opts=MQC.MQOO_OUTPUT)
            topic.pub(b"news", mq.MD(CorrelId=publisher))
            received = mq.MD()
            self.assertEqual(subscription.get(None, received), b"news")
            self.assertEqual(received.CorrelId, want)
            topic.close()
            subscription.close(close_sub_queue=True)

    def test_properties(self) -> None:
        sent, received = mq.MessageHandle(self.qmgr), mq.MessageHandle(self.qmgr)
        sent.properties.set(b"colour", "green")
        put = mq.PMO(Version=MQC.MQPMO_VERSION_3, OriginalMsgHandle=sent.msg_handle)
        self.queue.put(b"body", mq.MD(), put)
        get = mq.GMO(
            Version=MQC.MQGMO_VERSION_4,
            Options=MQC.MQGMO_PROPERTIES_IN_HANDLE,
            MsgHandle=received.msg_handle,
        )
        self.assertEqual(self.queue.get(None, mq.MD(), get), b"body")
        self.assertIn(received.properties.get(b"colour"), (b"green", "green"))

    def test_pcf(self) -> None:
        self.queue.put(b"counted")
        self.addCleanup(self.queue.get)
        pcf = mq.PCFExecute(self.qmgr, response_wait_interval=WAIT_SECONDS * 1000)
        replies = pcf.MQCMD_INQUIRE_Q({MQC.MQCA_Q_NAME: b"DEV.QUEUE.*"})
        depths = {
            reply[MQC.MQCA_Q_NAME].strip(): reply[MQC.MQIA_CURRENT_Q_DEPTH]
            for reply in replies
        }
        self.assertEqual(
            depths, {b"DEV.QUEUE.1": 1, b"DEV.QUEUE.2": 0, b"DEV.QUEUE.3": 0}
        )


class Callbacks(Connected):
    def test_consumer(self) -> None:
        bodies: queue.Queue[bytes] = queue.Queue()

        def consume(**call: Any) -> None:
            if call["cbc"].CallType == MQC.MQCBCT_MSG_REMOVED:
                bodies.put(call["msg"][: call["cbc"].DataLength])

        self.queue.put(b"one")
        self.queue.put(b"two")
        consumer = mq.CBD()
        consumer.CallbackFunction = consume
        self.queue.cb(
            operation=MQC.MQOP_REGISTER, cbd=consumer, md=mq.MD(), gmo=mq.GMO()
        )
        self.qmgr.ctl(MQC.MQOP_START, mq.CTLO())
        self.addCleanup(self.qmgr.ctl, MQC.MQOP_STOP, mq.CTLO())
        self.assertEqual(bodies.get(timeout=WAIT_SECONDS), b"one")
        self.assertEqual(bodies.get(timeout=WAIT_SECONDS), b"two")


class Passwords(unittest.TestCase):
    def test_wrong_password(self) -> None:
        with self.assertRaises(mq.MQMIError) as refusal:
            connect("wrong")
        self.assertEqual(refusal.exception.reason, MQC.MQRC_NOT_AUTHORIZED)


if __name__ == "__main__":
    cases = ["Messaging"]
    if BINDING == "ibmmq":  # pymqi has no MQCB.
        cases.append("Callbacks")
    if "CHECK_USER" in os.environ:
        cases.append("Passwords")
    unittest.main(argv=[BINDING, *cases])
