package messages

import (
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// completionPatience keeps a queue manager that does not answer from freezing the shell.
const completionPatience = 3 * time.Second

// lister returns names, of which those that start with typed are offered. A failure gives none.
type lister func(command *cobra.Command, typed string) []string

// The flags and the first arguments that take a name, in any command.
var (
	flagListers = map[string]lister{
		"qmgr": qmgrNames, "queue": queueNames, "to": queueNames, "from": queueNames, "reply-to": queueNames, "put": queueNames, "get": queueNames,
		"topic": topicNames, "pub": topicNames, "sub": topicNames, "durable": subscriptionNames,
	}
	argumentListers = map[string]lister{"route": queueNames, "topics": topicNames, "strmqm": qmgrNames, "endmqm": qmgrNames, "dltmqm": qmgrNames, "runmqsc": qmgrNames}
)

// CompleteNames lets a shell complete names for a command and all those below it.
func CompleteNames(command *cobra.Command) {
	for flag, list := range flagListers {
		if command.Flag(flag) != nil {
			_ = command.RegisterFlagCompletionFunc(flag, completing(list)) // a parent has registered an inherited flag
		}
	}
	if list := argumentListers[command.Name()]; list != nil {
		command.ValidArgsFunction = firstArgument(list)
	}
	for _, below := range command.Commands() {
		CompleteNames(below)
	}
}

func firstArgument(list lister) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completing(list)(command, args, typed)
	}
}

func completing(list lister) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		listed := make(chan []string, 1)
		go func() { listed <- list(command, typed) }()
		select {
		case names = <-listed:
		case <-time.After(completionPatience):
		}
		return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, typed) || !safeInShell(name) }), cobra.ShellCompDirectiveNoFileComp
	}
}

// safeInShell leaves out a name that a shell or terminal could act on, since anyone who publishes can make a topic.
func safeInShell(name string) bool {
	return name != "" && name[0] != '-' && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_%-+@:,", r)
	})
}

func qmgrNames(*cobra.Command, string) (names []string) {
	root, err := home.Find(os.Getenv)
	if err != nil {
		return nil
	}
	all, _ := root.List() // what could be listed is still of use
	for _, q := range all {
		names = append(names, q.Name)
	}
	return names
}

// connectQuietly follows the flags that have been typed. It returns nil on failure, or if it would need a password.
func connectQuietly(command *cobra.Command) *tool.Connection {
	var target tool.Target
	target.QMgr, _ = command.Flags().GetString("qmgr") // a flag that the command lacks stays blank
	target.Client, _ = command.Flags().GetBool("client")
	if command.Flags().Changed("login") {
		return nil
	}
	connection, _ := target.OrOnlyQMgr().Connect()
	return connection
}

func queueNames(command *cobra.Command, typed string) (names []string) {
	connection := connectQuietly(command)
	if connection == nil {
		return nil
	}
	defer connection.Close()
	queues, _ := listQueues(connection, typed+"*")
	for _, q := range queues {
		if q.Type != "model" && (typed != "" || !strings.HasPrefix(q.Name, systemPrefix)) {
			names = append(names, q.Name)
		}
	}
	return names
}

func askQuietly[Answer any](command *cobra.Command, question string) (answer Answer) {
	if connection := connectQuietly(command); connection != nil {
		defer connection.Close()
		_ = connection.Ask(question, &answer) // it then offers nothing
	}
	return answer
}

func topicNames(command *cobra.Command, typed string) (names []string) {
	for _, node := range askQuietly[report.Topics](command, "EMCUE TOPICS").Nodes {
		if typed != "" || !strings.HasPrefix(node.Topic, systemPrefix) {
			names = append(names, node.Topic)
		}
	}
	return names
}

func subscriptionNames(command *cobra.Command, _ string) (names []string) {
	for _, s := range askQuietly[report.Subscriptions](command, "EMCUE SUBS").Subscriptions {
		if s.Durable {
			names = append(names, s.Name)
		}
	}
	return names
}
