package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const replyWait = 30 * time.Second

func (l *lab) startNATS(s setup) (driver, error) {
	folder, err := l.serverFolder()
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	child := command{args: []string{l.self, childCommand}}
	if _, err := l.start(child.with("nats-server", set("port", port), set("folder", folder), set("persistent", s.persistent)), "ready"); err != nil {
		return nil, err
	}
	l.versions["NATS"] = server.VERSION
	return newDriver(child.with("nats"), append(s.settings(), "url=nats://127.0.0.1:"+port)...), nil
}

func serveNATS(s settings) error {
	broker, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: s.number("port"), NoSigs: true,
		JetStream: s.number("persistent") == 1, StoreDir: s.text("folder"), SyncAlways: true, // sync_interval: always
	})
	if err != nil {
		return err
	}
	broker.Start()
	if !broker.ReadyForConnections(replyWait) {
		return errors.New("the NATS server did not start")
	}
	return hold()
}

type natsClient struct {
	settings
	conn *nats.Conn
}

func (c *natsClient) connect() (_ *nats.Conn, err error) {
	if c.conn == nil || c.number("shared") == 0 {
		c.conn, err = nats.Connect(c.text("url"), nats.NoReconnect())
	}
	return c.conn, err
}

func (c *natsClient) requests() string { return c.text("trial") + "-request" }

// Each requester has a stream for its replies, because one stream syncs one message at a time.
func (c *natsClient) replies(thread int) string {
	return fmt.Sprint(c.text("trial"), "-reply-", thread)
}

func workQueue(conn *nats.Conn, name string) (jetstream.JetStream, jetstream.Consumer, error) {
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(replyWait))
	if err != nil {
		return nil, nil, err
	}
	stream, err := js.CreateStream(context.Background(), jetstream.StreamConfig{Name: name, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.FileStorage})
	if err != nil {
		return nil, nil, err
	}
	consumer, err := stream.CreateConsumer(context.Background(), jetstream.ConsumerConfig{Durable: "bench", AckPolicy: jetstream.AckExplicitPolicy})
	return js, consumer, err
}

func (c *natsClient) requester(thread int) (roundTrip, error) {
	conn, err := c.connect()
	if err != nil {
		return nil, err
	}
	subject := c.requests()
	if c.number("persistent") == 0 {
		return func(request []byte) ([]byte, error) {
			reply, err := conn.Request(subject, request, replyWait)
			if err != nil {
				return nil, err
			}
			return reply.Data, nil
		}, nil
	}
	js, consumer, err := workQueue(conn, c.replies(thread))
	if err != nil {
		return nil, err
	}
	replies, err := consumer.Messages()
	return func(request []byte) ([]byte, error) {
		if _, err := js.Publish(context.Background(), subject, request); err != nil {
			return nil, err
		}
		reply, err := replies.Next()
		if err != nil {
			return nil, err
		}
		return reply.Data(), reply.Ack()
	}, err
}

func (c *natsClient) responder(int) error {
	conn, err := c.connect()
	if err != nil {
		return err
	}
	if c.number("persistent") == 0 {
		_, err := conn.QueueSubscribe(c.requests(), "responders", func(request *nats.Msg) { exitOn(request.Respond(request.Data)) })
		return errors.Join(err, conn.Flush())
	}
	js, consumer, err := workQueue(conn, c.requests())
	if err != nil {
		return err
	}
	_, err = consumer.Consume(func(request jetstream.Msg) {
		_, err := js.Publish(context.Background(), c.replies(int(request.Data()[0])), request.Data())
		exitOn(err)
		exitOn(request.Ack())
	})
	return err
}
