package main

import "fmt"

// The workloads that compare the cost of one call in two cases.

func embedded(l *lab) ([]row, error) {
	scores, err := l.compare(
		contender{"emcue, embedded", func() (trial, error) {
			program, err := l.emcueProgram()
			d := newDriver(command{args: []string{program}, env: []string{"EMCUE_EMBEDDED=1"}})
			return l.timed(d, "put-get", "queue=DEV.QUEUE.1"), err
		}},
		contender{"redis", func() (trial, error) {
			d, err := l.startRedis(setup{})
			return l.timed(d, "put-get"), err
		}},
	)
	rows := costRows(scores)
	if len(rows) == 2 {
		ratio := scores[0].mean / scores[1].mean
		rows[0].compareWith("redis", ratio)
		rows[0].judge("under 0.1×", ratio < 0.1, true)
	}
	return rows, err
}

// atSizes compares one case at two sizes, each on a queue manager of its own.
func (l *lab) atSizes(format string, small, large int, prepare func(d driver, size int) (trial, error)) ([]score, error) {
	at := func(size int) contender {
		return contender{"emcue, " + fmt.Sprintf(format, count(size)), func() (trial, error) {
			d, err := l.startEmcue(setup{})
			if err != nil {
				return nil, err
			}
			return prepare(d, size)
		}}
	}
	return l.compare(at(small), at(large))
}

const fanoutWidth = 100

func fanout(l *lab) ([]row, error) {
	scores, err := l.atSizes("to %s", 1, fanoutWidth, func(d driver, size int) (trial, error) {
		return l.timed(d, "publish", set("count", size)), nil
	})
	if len(scores) == 0 {
		return nil, err
	}
	each := (scores[1].mean - scores[0].mean) / (fanoutWidth - 1)
	further := row{name: "each further copy", value: each / 1000, unit: "µs"}
	further.compareWith("a put to 1", each/scores[0].mean)
	further.judge("under 0.1×", each < scores[0].mean/10, true)
	return append(costRows(scores), further), nil
}

func correlID(l *lab) ([]row, error) {
	const smallBody = "size=128" // So that a million fit in a small machine's memory.
	scores, err := l.atSizes("depth %s", 1000/l.shrink, 1_000_000/l.shrink, func(d driver, size int) (trial, error) {
		settings := []string{deepQueue, smallBody, set("count", size)}
		_, err := l.output(d("fill", settings...))
		return l.timed(d, "correlid", settings...), err
	})
	return l.judgeGrowth(scores), err
}

func otherSubscriptions(l *lab) ([]row, error) {
	scores, err := l.atSizes("%s subscriptions", 1000/l.shrink, 100_000/l.shrink, func(d driver, size int) (trial, error) {
		holder, err := l.start(d("subscriptions", deepQueue, set("count", size)), "ready")
		return func() (sample, error) {
			s, err := l.timed(d, "publish", "count=1")()
			if !holder.running() {
				return s, holder.failure("ended, and its subscriptions with it")
			}
			return s, err
		}, err
	})
	return l.judgeGrowth(scores), err
}

func (l *lab) judgeGrowth(scores []score) []row {
	rows := costRows(scores)
	if len(rows) == 2 {
		ratio := scores[1].mean / scores[0].mean
		rows[1].compareWith("the row above", ratio)
		rows[1].judge("at most 2×", ratio <= 2, l.shrink == 1)
	}
	return rows
}
