package diagnose

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
)

func topicsCommand() *cobra.Command {
	var user string
	question := func(branch []string) string {
		return "EMCUE TOPICS USER(" + mqsc.Quote(user) + ") BRANCH(" + mqsc.Quote(strings.Join(branch, "")) + ")"
	}
	command := reporting(&cobra.Command{
		Use:     "topics [BRANCH]",
		Short:   "Draw the topic tree, with its objects, subscribers and retained publications",
		Example: "  emcue topics\n  emcue topics -m QM1 Price/Fruit\n  emcue topics --user alice",
		Args:    cobra.MaximumNArgs(1),
	}, question, (*page).topics)
	command.Flags().StringVar(&user, "user", "", "show what `USER` may do at each topic, and through which object")
	return command
}

func (p *page) topics(answer *report.Topics) {
	rows := [][]string{{"TOPIC", "OBJECT", "", "IN USE"}}
	if answer.User != nil {
		rows[0][2] = tool.Plain(answer.User.Name) + " MAY"
	}
	for i, lines := range treeLines(answer.Nodes) {
		n := &answer.Nodes[i]
		row := []string{lines.before + "(root)", "-", "", ""}
		if n.Topic != "" {
			row[0] = lines.before + tool.Plain(n.Topic)
		}
		if n.Object != "" {
			row[1] = n.Object
		}
		if answer.User != nil {
			row[2] = permissionsText(n.Permissions)
		}
		for _, use := range uses(n) {
			row[3] = use
			rows, row = append(rows, row), []string{lines.below, "", "", ""}
		}
	}
	p.table("", rows)
	if u := answer.User; u != nil && u.Administrator {
		p.line("\n%s is an administrator, and needs no grant.", tool.Plain(u.Name))
	} else if u != nil && !u.MayConnect {
		p.line("\n%s lacks connect on %s, and can do nothing until that is granted.", tool.Plain(u.Name), answer.QueueManager)
	}
}

// branches are the lines of the tree that lead to a node, and those that pass its further rows.
type branches struct{ before, below string }

// treeLines works from the bottom up, where it is known which lines have further to go.
func treeLines(nodes []report.Node) []branches {
	lines := make([]branches, len(nodes))
	var continuing []bool // by depth, less one
	draw := func(depth int) string {
		var text strings.Builder
		for _, continues := range continuing[:depth] {
			text.WriteString(map[bool]string{true: "│  ", false: "   "}[continues])
		}
		return text.String()
	}
	for i, n := range slices.Backward(nodes) {
		continuing = append(continuing, make([]bool, max(0, n.Depth+1-len(continuing)))...)
		lines[i].below = draw(n.Depth + 1)
		continuing = continuing[:n.Depth]
		if n.Depth > 0 {
			lines[i].before = draw(n.Depth-1) + map[bool]string{true: "├─ ", false: "└─ "}[continuing[n.Depth-1]]
			continuing[n.Depth-1] = true
		}
	}
	return lines
}

func permissionsText(permissions []report.Permission) string {
	if len(permissions) == 0 {
		return "-"
	}
	if slices.ContainsFunc(permissions, func(p report.Permission) bool { return p.Authority == "sub" }) { // which includes resume
		permissions = slices.DeleteFunc(slices.Clone(permissions), func(p report.Permission) bool { return p.Authority == "resume" })
	}
	var parts []string
	for i, permission := range permissions {
		last := i == len(permissions)-1 || permissions[i+1].Through != permission.Through
		parts = append(parts, permission.Authority)
		if last && permission.Through != "" {
			parts[i] += " through " + permission.Through
		}
	}
	return strings.Join(parts, ", ")
}

// uses returns the rows of a node's last column: at least one.
func uses(n *report.Node) (rows []string) {
	if n.Retained {
		rows = append(rows, "retained publication")
	}
	if n.Publishers > 0 {
		rows = append(rows, tool.Counted(n.Publishers, "publisher"))
	}
	for _, s := range n.Subscriptions {
		text := "subscriber"
		if s.Name != "" {
			text += " " + tool.Plain(s.Name)
		}
		if s.Topic != n.Topic {
			text += " to " + tool.Plain(s.Topic)
		}
		rows = append(rows, text+" ("+tool.Plain(s.User)+", "+maker(&s)+")")
	}
	if rows == nil {
		return []string{""}
	}
	return rows
}
