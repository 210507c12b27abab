package main

import (
	"fmt"
	"strings"
)

type workload struct {
	name, title string
	charted     bool
	run         func(*lab) ([]row, error)
}

var systemNames = []string{"emcue", "emcue-async", "emcue-socket", "postgres", "redis", "redis-pipelined", "nats", "nats-shared", "rabbitmq", "rabbitmq-shared"}

func workloads() []workload {
	return []workload{
		againstPeers("local", "Local", setup{}, 1, 4),
		againstPeers("local", "Local", setup{}, 16, 2.5),
		againstPeers("persistent", "Persistent", setup{persistent: true}, 1, 1.25),
		againstPeers("persistent", "Persistent", setup{persistent: true}, 16, 1.25),
		onPostgres(1),
		onPostgres(16),
		againstPeers("tcp", "TCP", setup{tcp: true}, 1, 1),
		againstPeers("tcp", "TCP", setup{tcp: true}, 16, 1),
		againstSocket("one-core", "On one core", 1, true),
		againstSocket("one-core", "On one core", 16, true),
		againstSocket("busy", "Beside busy loops", 1, false),
		againstSocket("busy", "Beside busy loops", 16, false),
		{name: "embedded", title: "Put then get", run: embedded},
		{name: "fanout", title: "Publish", run: fanout},
		{name: "copies", title: "A publication to 100 takes", run: copies},
		{name: "correlid", title: "Get by CorrelId", run: correlID},
		{name: "subscriptions", title: "Publish among others", run: otherSubscriptions},
		{name: "backlog", title: "Persistent backlog", run: backlog},
		{name: "idle", title: "Idle connections", run: idle},
	}
}

func workloadNames() (names []string) {
	for _, w := range workloads() {
		names = append(names, w.name)
	}
	return names
}

func pairsWorkload(name, title string, pairs int) workload {
	title = fmt.Sprintf("%s, %d pair", title, pairs)
	if pairs > 1 {
		title += "s"
	}
	return workload{name: fmt.Sprint(name, "-", pairs), title: title}
}

func (l *lab) pairsOn(name string, start func(setup) (driver, error), s setup, pairs int) contender {
	s.pipelined = strings.HasSuffix(name, "-pipelined") || strings.HasSuffix(name, "-async")
	s.shared = strings.HasSuffix(name, "-shared")
	s.socketOnly = strings.HasSuffix(name, "-socket")
	return contender{name, func() (trial, error) {
		d, err := start(s)
		return l.requestReply(d, pairs), err
	}}
}

func againstPeers(name, title string, s setup, pairs int, times float64) workload {
	w := pairsWorkload(name, title, pairs)
	w.charted = true
	w.run = func(l *lab) ([]row, error) {
		var contenders []contender
		enter := func(takesPart bool, name string, start func(setup) (driver, error)) {
			if takesPart {
				contenders = append(contenders, l.pairsOn(name, start, s, pairs))
			}
		}
		enter(true, "emcue", l.startEmcue)
		enter(s.tcp, "emcue-async", l.startEmcue)
		enter(!s.tcp && !s.persistent, "emcue-socket", l.startEmcue)
		enter(true, "redis", l.startRedis)
		enter(true, "redis-pipelined", l.startRedis)
		enter(true, "nats", l.startNATS)
		enter(pairs > 1, "nats-shared", l.startNATS)
		enter(true, "rabbitmq", l.startRabbitMQ)
		enter(pairs > 1, "rabbitmq-shared", l.startRabbitMQ)
		scores, err := l.compare(contenders...)
		return judgeAgainstPeers(scores, times, len(scores) == len(contenders)), err
	}
	return w
}

// judgeAgainstPeers gives a verdict only if all ran, since the one left out may be the best.
func judgeAgainstPeers(scores []score, times float64, allRan bool) []row {
	var best score
	for _, s := range scores {
		if !isEmcue(s.name) && s.rate > best.rate {
			best = s
		}
	}
	rows := rateRows(scores)
	for i, s := range scores {
		if !isEmcue(s.name) || best.rate == 0 {
			continue
		}
		rows[i].compareWith(best.name, s.rate/best.rate)
		if s.name != "emcue-socket" {
			rows[i].judge(fmt.Sprintf("at least %g×", times), s.rate >= times*best.rate, allRan)
		}
	}
	return rows
}

func isEmcue(name string) bool { return strings.HasPrefix(name, "emcue") }

// againstSocket shows whether shared memory's spinning still pays when no core is free.
func againstSocket(name, title string, pairs int, oneCore bool) workload {
	w := pairsWorkload(name, title, pairs)
	w.run = func(l *lab) ([]row, error) {
		if !oneCore {
			if err := l.startBusyLoops(); err != nil {
				return nil, err
			}
		}
		s := setup{oneCore: oneCore}
		scores, err := l.compare(l.pairsOn("emcue", l.startEmcue, s, pairs), l.pairsOn("emcue-socket", l.startEmcue, s, pairs))
		rows := rateRows(scores)
		if len(rows) == 2 {
			rows[0].compareWith(scores[1].name, scores[0].rate/scores[1].rate)
		}
		return rows, err
	}
	return w
}

func (l *lab) startBusyLoops() error {
	cores, err := allowedCores()
	for _, core := range cores {
		if _, err := l.start(command{args: []string{"taskset", "-c", core, "sh", "-c", "while :; do :; done"}}, ""); err != nil {
			return err
		}
	}
	return err
}
