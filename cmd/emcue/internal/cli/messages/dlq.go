package messages

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// letter is a dead letter: its header, and the message as it was before that was added.
type letter struct {
	header.DeadLetter
	original message
}

// letterOf reports false for a message with no dead-letter header, and then gives it as the original.
func letterOf(m *message) (l *letter, is bool) {
	l = &letter{original: *m}
	l.DeadLetter, l.original.data, is = header.TakeDeadLetter(&l.original.md, m.data)
	l.original.length -= len(m.data) - len(l.original.data)
	return l, is
}

// letterRecord is a dead-letter header in a record.
type letterRecord struct {
	Reason       int32     `json:"reason"`
	ReasonName   string    `json:"reasonName"`
	Queue        exact     `json:"queue"`
	QueueManager exact     `json:"queueManager"`
	Program      exact     `json:"program"`
	Time         time.Time `json:"time,omitzero"`
}

func (l *letter) record() *letterRecord {
	return &letterRecord{l.Reason, reasonName(l.Reason), exact(l.QName), exact(l.QMgrName), exact(l.PutApplName), stamped(l.Date, l.Time)}
}

// letterFilter holds the flags that choose dead letters.
type letterFilter struct {
	from, selector string
	reasons        []int32
	queues         []string
	ids            []mq.ID
	count          int
	json           bool
}

func dlqCommand() *cobra.Command {
	var (
		flags  tool.Flags
		filter letterFilter
	)
	command := &cobra.Command{
		Use:   "dlq",
		Short: "List dead letters, and replay them",
		Long:  "List the messages on the dead-letter queue: when each came, why, and where it was going.",
		Example: `  emcue dlq
  emcue dlq --reason Q_FULL --queue 'ORDERS.*' --json
  emcue dlq replay --dry-run
  emcue dlq replay --reason Q_FULL`,
		Args: cobra.NoArgs,
		RunE: connecting(&flags, filter.list),
	}
	flags.AddTo(command)
	filter.addFlags(command)
	command.AddCommand(&cobra.Command{
		Use: "list", Short: "List dead letters, as dlq alone does", Example: "  emcue dlq list --reason 2053", Args: cobra.NoArgs, RunE: command.RunE,
	}, replayCommand(&flags, &filter))
	return command
}

func (f *letterFilter) addFlags(command *cobra.Command) {
	set := command.PersistentFlags()
	set.Var(nameFlag(&f.from), "from", "read `QUEUE`, and not the queue manager's DEADQ")
	set.Var(appending(&f.reasons, parseReason), "reason", "only those with the `REASON`, such as 2053 or Q_FULL; may be repeated")
	set.Var(appending(&f.queues, func(name string) (string, error) { return name, checkPattern(name) }),
		"queue", "only those that were going to `QUEUE`, which may end in *; may be repeated")
	set.Var(appending(&f.ids, parseID), "id", "only those with the MsgId `ID`; may be repeated")
	set.StringVarP(&f.selector, "selector", "s", "", "only those whose properties meet the `CONDITION`")
	set.VarP(countFlag(&f.count), "count", "n", "at most `N` of them")
	set.BoolVar(&f.json, "json", false, "print a line of JSON for each")
}

func parseReason(text string) (int32, error) {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int32(n), nil
	}
	const beyondNamed = 7000
	for reason := range int32(beyondNamed) {
		name := reasonName(reason)
		if _, short, named := strings.Cut(name, "_"); named && (strings.EqualFold(text, name) || strings.EqualFold(text, short)) {
			return reason, nil
		}
	}
	return 0, errors.New("give a reason's number or name, such as 2053 or Q_FULL; emcue dlq shows each letter's")
}

func (f *letterFilter) open(s *session, options int32) (*object, error) {
	od := queueOD(f.from)
	if f.from == "" {
		names, err := s.inquire(mq.OD{ObjectType: mq.MQOT_Q_MGR}, mq.MQCA_DEAD_LETTER_Q_NAME, 1)
		if err != nil {
			return nil, fmt.Errorf("%w\nOr name the dead-letter queue with --from", err)
		}
		if len(names) == 0 {
			return nil, errors.New("the queue manager has no dead-letter queue. Set one with ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE), or name a queue with --from")
		}
		od.ObjectName = names[0]
	}
	od.SelectionString.Text = f.selector
	return s.open(od, options)
}

func (f *letterFilter) chooses(m *message) bool {
	l, is := letterOf(m)
	return (f.ids == nil || slices.Contains(f.ids, m.md.MsgID)) &&
		(f.reasons == nil || is && slices.Contains(f.reasons, l.Reason)) &&
		(f.queues == nil || is && slices.ContainsFunc(f.queues, func(pattern string) bool { return admin.MatchName(pattern, l.QName) }))
}

// scan browses the start of each message from the first, while visit asks for more.
func scan(ctx context.Context, queue *object, visit func(*message) (more bool, err error)) error {
	for options := int32(mq.MQGMO_BROWSE_FIRST); ctx.Err() == nil; options = mq.MQGMO_BROWSE_NEXT {
		m, err := queue.get(ctx, request{options: options, glance: glanceLength})
		if m == nil {
			return err
		}
		if more, err := visit(m); !more || err != nil {
			return err
		}
	}
	return nil
}

// each visits the letters that the flags choose, with the cursor on each, and returns how many there were.
func (f *letterFilter) each(ctx context.Context, queue *object, visit func(*message) error) (chosen int, err error) {
	err = scan(ctx, queue, func(m *message) (bool, error) {
		if !f.chooses(m) {
			return true, nil
		}
		chosen++
		return chosen != f.count, visit(m)
	})
	return chosen, err
}

// none says that no letter was chosen, which falls short only if one was named.
func (f *letterFilter) none(queue *object) error {
	if f.ids != nil || f.reasons != nil || f.queues != nil || f.selector != "" {
		queue.s.note("no dead letter on %s matches", queue.title)
	} else {
		queue.s.note("no dead letters on %s", queue.title)
	}
	if f.ids != nil {
		return tool.ErrNo
	}
	return nil
}

func (f *letterFilter) list(s *session, _ []string) error {
	queue, err := f.open(s, mq.MQOO_BROWSE)
	if err != nil {
		return err
	}
	ctx, out := context.Background(), bufio.NewWriter(s.command.OutOrStdout())
	rows := [][]string{{"TIME (UTC)", "REASON", "DESTINATION", "BYTES", "ID", ""}}
	chosen, err := f.each(ctx, queue, func(m *message) (err error) {
		if !f.json {
			rows = append(rows, letterRow(m, queue.od.ResolvedQMgrName))
			return nil
		}
		m, err = queue.get(ctx, request{options: mq.MQGMO_BROWSE_MSG_UNDER_CURSOR})
		if m == nil {
			return err
		}
		return writeRecord(out, m)
	})
	if len(rows) > 1 {
		_, _ = out.WriteString(tool.Table("", rows)) // Flush reports a failure
	}
	err = errors.Join(err, out.Flush())
	if err == nil && chosen == 0 {
		return f.none(queue)
	}
	return err
}

func letterRow(m *message, localQMgr string) []string {
	l, is := letterOf(m)
	row := []string{timeText(stamped(m.md.PutDate, m.md.PutTime)), "no dead-letter header", "-", strconv.Itoa(l.original.length), fmt.Sprintf("%X", m.md.MsgID), ""}
	if is {
		row[0], row[1], row[2] = timeText(stamped(l.Date, l.Time)), reasonText(l.Reason), l.destination(localQMgr)
	}
	if topic := m.topic(); topic != "" {
		row[5] = "published on " + tool.Plain(topic)
	}
	return row
}

func (l *letter) destination(localQMgr string) string {
	if l.QMgrName == localQMgr {
		return placeText(l.QName, "")
	}
	return placeText(l.QName, l.QMgrName)
}
