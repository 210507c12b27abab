package server

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/nats"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/text"
)

// setupFlags are the flags with which run and serve describe their queue manager.
type setupFlags struct {
	name      string
	mqsc      []string
	keepGoing bool
	listen    listenAddresses
	cluster   string
}

func (f *setupFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.name, "name", "QM1", "the queue manager's `NAME`")
	flags.StringArrayVar(&f.mqsc, "mqsc", nil, "apply this MQSC `FILE`, or a folder's *.mqsc in name order, before any connection; may be repeated")
	flags.Var(&f.listen, "listen", "accept clients at `HOST:PORT`, where port 0 picks a free one; may be repeated")
	flags.StringVar(&f.cluster, "cluster", "", "share cluster queues and topics through the NATS servers at `URL[,URL]...`, such as nats://host:4222; serve remembers it until it is given as none")
	flags.BoolVar(&f.keepGoing, "mqsc-keep-going", false, "report a failed MQSC command and start all the same")
}

// options reads the scripts, so that a missing one is found before anything is created.
func (f *setupFlags) options(command *cobra.Command) (options engine.Options, err error) {
	if f.listen.namesAQMgr() {
		return options, errors.New("--listen takes NAME=HOST:PORT only with emcue run --qmgr; give HOST:PORT")
	}
	options = engine.Options{Name: f.name, Listen: f.listen}
	if command.Flags().Changed("cluster") && f.cluster != daemon.NoCluster {
		options.Cluster = nats.At(f.cluster)
	}
	if f.keepGoing {
		options.OnSetupError = func(err error) { tool.Note(command, err) }
	}
	options.Setup, err = readScripts(command, "--mqsc", f.mqsc)
	return options, err
}

// recordCluster lets later starts do without --cluster.
func (f *setupFlags) recordCluster(command *cobra.Command, q home.QMgr) error {
	if !command.Flags().Changed("cluster") {
		return nil
	}
	note, err := daemon.RecordCluster(q, f.cluster)
	if note != "" {
		tool.Note(command, note)
	}
	return err
}

func readScripts(command *cobra.Command, flag string, paths []string) (scripts []engine.Script, err error) {
	for _, path := range paths {
		files, err := text.ReadFiles(path, ".mqsc")
		if err != nil {
			return nil, fmt.Errorf("%s needs a file or folder that can be read: %w", flag, err)
		}
		if len(files) == 0 {
			tool.Note(command, fmt.Sprintf("the folder %q holds no *.mqsc files", path))
		}
		for _, file := range files {
			if len(file.Data) == 0 {
				tool.Note(command, fmt.Sprintf("the script %q is empty", file.Name))
			}
			scripts = append(scripts, engine.Script{Name: file.Name, Text: file.Data})
		}
	}
	return scripts, nil
}
