package main

import (
	"errors"
	"time"
)

// The workloads that measure what a queue manager holds. Each runs once.

func (l *lab) limitRow(name string, value float64, unit string, limit float64) row {
	r := row{name: name, value: value, unit: unit}
	r.judge("under "+count(int(limit)), value < limit, l.shrink == 1)
	return r
}

// copies measures growth in bodies for each publication. That would be 100 if each subscription had its own.
// The limit leaves room for the log, the collector's slack and the copies' descriptors.
func copies(l *lab) ([]row, error) {
	if !l.systems.match("emcue") {
		return nil, nil
	}
	const size, limit = 512 << 10, 5
	publications := max(1, 100/l.shrink)
	growth := func(s setup, megabytes func(*queueManager) (float64, error)) (float64, error) {
		qm, err := l.startQueueManager(s)
		if err != nil {
			return 0, err
		}
		before, beforeErr := megabytes(qm)
		publisher, err := l.start(qm.driver("copies", set("count", fanoutWidth), set("size", size), set("publications", publications)), "ready")
		if err != nil {
			return 0, err
		}
		after, afterErr := megabytes(qm)
		return (after - before) * 1e6 / float64(size*publications), errors.Join(beforeErr, afterErr, publisher.finish())
	}
	memory, memoryErr := growth(setup{}, (*queueManager).residentMB)
	disk, diskErr := growth(setup{persistent: true}, func(qm *queueManager) (float64, error) { return diskMB(qm.folder) })
	return []row{l.limitRow("in memory", memory, "bodies", limit), l.limitRow("on disk", disk, "bodies", limit)}, errors.Join(memoryErr, diskErr)
}

func (l *lab) settlingTime() time.Duration { return 5 * time.Second / time.Duration(l.shrink) }

func backlog(l *lab) ([]row, error) {
	if !l.systems.match("emcue") {
		return nil, nil
	}
	const limitMB, limitSeconds = 600, 10
	messages := 1_000_000 / l.shrink
	qm, err := l.startQueueManager(setup{persistent: true})
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if _, err := l.output(qm.driver("fill", deepQueue, set("count", messages))); err != nil {
		return nil, err
	}
	filling := time.Since(start)
	l.pause(l.settlingTime())
	settled, settledErr := qm.residentMB()
	peak, peakErr := qm.peakMB()

	qm.kill()
	start = time.Now()
	if err := qm.start(l); err != nil {
		return nil, err
	}
	restart := time.Since(start)
	start = time.Now()
	if _, err := l.output(qm.driver("drain", deepQueue, set("count", messages))); err != nil {
		return nil, err
	}
	draining := time.Since(start)
	laterPeak, laterErr := qm.peakMB()
	return []row{
		{name: "put " + count(messages), value: filling.Seconds(), unit: "s"},
		l.limitRow("resident, peak", peak, "MB", limitMB),
		l.limitRow("resident, settled", settled, "MB", limitMB),
		l.limitRow("restart after SIGKILL", restart.Seconds(), "s", limitSeconds),
		{name: "get and check them all", value: draining.Seconds(), unit: "s"},
		l.limitRow("resident, peak since restart", laterPeak, "MB", limitMB),
	}, errors.Join(settledErr, peakErr, laterErr)
}

func idle(l *lab) ([]row, error) {
	if !l.systems.match("emcue") {
		return nil, nil
	}
	connections := 1000 / l.shrink
	qm, err := l.startQueueManager(setup{})
	if err != nil {
		return nil, err
	}
	holder, err := l.start(qm.driver("connections", deepQueue, set("count", connections)), "ready")
	if err != nil {
		return nil, err
	}
	l.pause(l.settlingTime() / 5)
	before, beforeErr := cpuTime(qm.process, holder)
	start := time.Now()
	l.pause(l.settlingTime())
	after, afterErr := cpuTime(qm.process, holder)
	percent := 100 * (after - before).Seconds() / time.Since(start).Seconds()
	resident, residentErr := qm.residentMB()
	return []row{
		l.limitRow(count(connections)+", CPU at both ends", percent, "% of a core", 1),
		l.limitRow(count(connections)+", resident", resident, "MB", 150),
	}, errors.Join(beforeErr, afterErr, residentErr, holder.finish())
}
