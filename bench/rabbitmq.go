package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	amqp "github.com/rabbitmq/amqp091-go"
)

// The script on PATH switches to the system's own node and user.
const rabbitScript = "/usr/lib/rabbitmq/bin/rabbitmq-server"

// startRabbitMQ keeps one server for the whole run, because it takes seconds to start.
func (l *lab) startRabbitMQ(s setup) (driver, error) {
	if l.rabbitURL == "" {
		if err := l.bootRabbitMQ(); err != nil {
			return nil, err
		}
	}
	return newDriver(command{args: []string{l.self, childCommand, "rabbitmq"}}, append(s.settings(), set("url", l.rabbitURL))...), nil
}

func (l *lab) bootRabbitMQ() error {
	if _, err := exec.LookPath(rabbitScript); err != nil {
		return notInstalled("RabbitMQ", "rabbitmq-server")
	}
	port, portErr := freePort()
	mapperPort, mapperErr := freePort()
	nodePort, nodeErr := freePort()
	folder := filepath.Join(l.root, "rabbitmq")
	config := "listeners.tcp.1 = 127.0.0.1:" + port + "\ntcp_listen_options.nodelay = true\nlog.console = true\nlog.console.level = info\n"
	if err := errors.Join(portErr, mapperErr, nodeErr, os.MkdirAll(folder, 0o700), os.WriteFile(folder+"/rabbitmq.conf", []byte(config), 0o600)); err != nil {
		return err
	}
	// Erlang would start its port mapper as a daemon, on every address, and leave it running.
	if _, err := l.start(command{args: []string{"epmd", "-d", "-address", "127.0.0.1", "-port", mapperPort}}, "epmd running"); err != nil {
		return err
	}
	l.keepForRun()
	server, err := l.start(command{args: []string{rabbitScript}, env: []string{
		"ERL_EPMD_ADDRESS=127.0.0.1", "ERL_EPMD_PORT=" + mapperPort,
		"ERL_AFLAGS=-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
		"RABBITMQ_NODENAME=bench@localhost", "RABBITMQ_DIST_PORT=" + nodePort,
		"RABBITMQ_CONF_ENV_FILE=" + folder + "/env.conf",
		"RABBITMQ_CONFIG_FILE=" + folder + "/rabbitmq.conf",
		"RABBITMQ_ADVANCED_CONFIG_FILE=" + folder + "/advanced.config",
		"RABBITMQ_ENABLED_PLUGINS_FILE=" + folder + "/plugins",
		"RABBITMQ_MNESIA_BASE=" + folder + "/data", "RABBITMQ_LOG_BASE=" + folder + "/log",
	}}, "Server startup complete")
	if err != nil {
		return err
	}
	l.keepForRun()
	l.noteVersion("RabbitMQ", `RabbitMQ (\d[\d.]+)`, server)
	l.rabbitURL = "amqp://guest:guest@127.0.0.1:" + port
	return nil
}

type rabbitClient struct {
	settings
	conn *amqp.Connection
}

// A rabbitChannel consumes one queue and publishes to others.
type rabbitChannel struct {
	*amqp.Channel
	deliveries <-chan amqp.Delivery
	persistent bool
}

const directReplyTo = "amq.rabbitmq.reply-to"

func (c *rabbitClient) consume(queue string) (ch rabbitChannel, err error) {
	if c.conn == nil || c.number("shared") == 0 {
		if c.conn, err = amqp.Dial(c.text("url")); err != nil {
			return ch, err
		}
	}
	if ch.Channel, err = c.conn.Channel(); err != nil {
		return ch, err
	}
	ch.persistent = c.number("persistent") == 1
	if ch.persistent {
		// The queue expires, so that its timers do not run on in others' trials.
		_, err = ch.QueueDeclare(queue, true, false, false, false, amqp.Table{"x-queue-type": "quorum", "x-expires": 5000})
		err = errors.Join(err, ch.Confirm(false), ch.Qos(16, 0, false))
	} else if queue != directReplyTo {
		_, err = ch.QueueDeclare(queue, false, true, false, false, nil)
	}
	if err != nil {
		return ch, err
	}
	ch.deliveries, err = ch.Consume(queue, "", !ch.persistent, false, false, false, nil)
	return ch, err
}

func (ch rabbitChannel) publish(queue string, message amqp.Publishing) error {
	if !ch.persistent {
		return ch.Publish("", queue, false, false, message)
	}
	message.DeliveryMode = amqp.Persistent
	confirmation, err := ch.PublishWithDeferredConfirm("", queue, false, false, message)
	if err == nil && !confirmation.Wait() {
		err = errors.New("RabbitMQ did not confirm a message")
	}
	return err
}

func (ch rabbitChannel) settle(delivery amqp.Delivery) error {
	if !ch.persistent {
		return nil
	}
	return delivery.Ack(false)
}

func (c *rabbitClient) requests() string { return c.text("trial") + "-request" }

func (c *rabbitClient) requester(thread int) (roundTrip, error) {
	requests, replies := c.requests(), directReplyTo
	if c.number("persistent") == 1 {
		replies = fmt.Sprint(c.text("trial"), "-reply-", thread)
	}
	ch, err := c.consume(replies)
	return func(request []byte) ([]byte, error) {
		if err := ch.publish(requests, amqp.Publishing{ReplyTo: replies, Body: request}); err != nil {
			return nil, err
		}
		reply, open := <-ch.deliveries
		if !open {
			return nil, amqp.ErrClosed
		}
		return reply.Body, ch.settle(reply)
	}, err
}

func (c *rabbitClient) responder(int) error {
	ch, err := c.consume(c.requests())
	if err != nil {
		return err
	}
	go func() {
		for request := range ch.deliveries {
			exitOn(ch.publish(request.ReplyTo, amqp.Publishing{Body: request.Body}))
			exitOn(ch.settle(request))
		}
		exitOn(amqp.ErrClosed)
	}()
	return nil
}
