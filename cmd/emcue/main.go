// Command emcue runs and administers queue managers. Called through a link named after one of
// IBM MQ's control commands, it acts as that command.
package main

import (
	"os"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli"
	"github.com/emcue-mq/emcue/internal/host/capacity"
)

func main() {
	capacity.OwnRuntime()
	ignoreUserVariable()
	os.Exit(cli.Main(os.Args))
}
