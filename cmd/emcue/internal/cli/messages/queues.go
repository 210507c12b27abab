package messages

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const systemPrefix = "SYSTEM."

// queueRecord is a line of queues --json. Fields are only ever added.
type queueRecord struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Only a local queue has all four numbers.
	Depth       *int32 `json:"depth,omitempty"`
	MaxDepth    *int32 `json:"maxDepth,omitempty"`
	Readers     *int32 `json:"readers,omitempty"`
	Writers     *int32 `json:"writers,omitempty"`
	Target      string `json:"target,omitempty"`
	TargetQMgr  string `json:"targetQMgr,omitempty"`
	PutDisabled bool   `json:"putDisabled,omitempty"`
	GetDisabled bool   `json:"getDisabled,omitempty"`
}

func queuesCommand() *cobra.Command {
	var all, nonEmpty, asJSON bool
	command := connect(&cobra.Command{
		Use:     "queues [NAME]",
		Short:   "List queues, with their depths, readers and writers",
		Long:    "List queues, with their depths, readers and writers. NAME may end in *.\nWith no NAME, the SYSTEM queues are left out. So are any on which you lack dsp.",
		Example: "  emcue queues\n  emcue queues 'ORDERS.*' --non-empty\n  emcue queues --json | jq -r 'select(.depth > 100) | .name'",
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return checkPattern(args[0])
		}),
		ValidArgsFunction: firstArgument(queueNames),
	}, func(s *session, args []string) error {
		queues, err := listQueues(s.Connection, append(args, "*")[0])
		if err != nil {
			return err
		}
		if len(queues) == 0 && len(args) == 1 {
			s.note("no queue on which you have dsp matches %s; names are case-sensitive, and may end in *", args[0])
			return tool.ErrNo
		}
		queues = slices.DeleteFunc(queues, func(q queueRecord) bool {
			return !all && len(args) == 0 && strings.HasPrefix(q.Name, systemPrefix) || nonEmpty && (q.Depth == nil || *q.Depth == 0)
		})
		if len(queues) == 0 {
			s.chat("no queues to show; each needs dsp, and --all includes the SYSTEM ones")
			return nil
		}
		return printQueues(s, queues, asJSON)
	})
	set := command.Flags()
	set.BoolVarP(&all, "all", "a", false, "include the SYSTEM queues")
	set.BoolVar(&nonEmpty, "non-empty", false, "only queues that hold messages")
	set.BoolVar(&asJSON, "json", false, "print a line of JSON for each queue")
	return command
}

// listQueues uses DISPLAY, so that a user who is not an administrator sees the queues on which they have dsp.
func listQueues(connection *tool.Connection, pattern string) (queues []queueRecord, err error) {
	answer, result := connection.Display("DISPLAY QUEUE(" + mqsc.Quote(pattern) + ") CURDEPTH MAXDEPTH IPPROCS OPPROCS TARGET RNAME RQMNAME PUT GET")
	switch {
	case result.Failed():
		return nil, refused(result, "list queues")
	case answer.Reason == mq.MQRC_UNKNOWN_OBJECT_NAME:
		return nil, nil
	case answer.Outcome != link.CommandDone:
		return nil, errors.New(strings.TrimSpace(answer.Response))
	}
	for _, row := range answer.Rows {
		queues = append(queues, queueRecord{
			Name:        tool.Text(row, "QUEUE"),
			Type:        strings.ToLower(strings.TrimPrefix(tool.Text(row, "TYPE"), "Q")),
			Depth:       tool.Number(row, "CURDEPTH"),
			MaxDepth:    tool.Number(row, "MAXDEPTH"),
			Readers:     tool.Number(row, "IPPROCS"),
			Writers:     tool.Number(row, "OPPROCS"),
			Target:      cmp.Or(tool.Text(row, "TARGET"), tool.Text(row, "RNAME")),
			TargetQMgr:  tool.Text(row, "RQMNAME"),
			PutDisabled: tool.Text(row, "PUT") == "DISABLED",
			GetDisabled: tool.Text(row, "GET") == "DISABLED",
		})
	}
	return queues, nil
}

func printQueues(s *session, queues []queueRecord, asJSON bool) error {
	var out bytes.Buffer
	rows := [][]string{{"NAME", "TYPE", "DEPTH", "MAXDEPTH", "READERS", "WRITERS", ""}}
	for _, q := range queues {
		if !asJSON {
			rows = append(rows, []string{text.Line(q.Name), text.Line(q.Type), cell(q.Depth), cell(q.MaxDepth), cell(q.Readers), cell(q.Writers), q.remarks()})
		} else if err := writeJSON(&out, q); err != nil {
			return err
		}
	}
	if !asJSON {
		out.WriteString(tool.Table("", rows))
	}
	_, err := out.WriteTo(s.command.OutOrStdout())
	return err
}

func cell(number *int32) string {
	if number == nil {
		return "-"
	}
	return fmt.Sprint(*number)
}

func (q *queueRecord) remarks() string {
	var remarks []string
	if q.Target != "" || q.TargetQMgr != "" {
		remarks = append(remarks, "-> "+placeText(q.Target, q.TargetQMgr))
	}
	if q.Depth != nil && q.MaxDepth != nil && *q.Depth >= *q.MaxDepth {
		remarks = append(remarks, "full")
	}
	if q.PutDisabled {
		remarks = append(remarks, "put disabled")
	}
	if q.GetDisabled {
		remarks = append(remarks, "get disabled")
	}
	return strings.Join(remarks, ", ")
}

func placeText(queue, qmgr string) string {
	if qmgr == "" {
		return tool.Plain(queue)
	}
	return tool.Plain(queue) + "@" + tool.Plain(qmgr)
}
