package ibm

import (
	"flag"
	"fmt"
	"io"
)

// ParseFlags parses the arguments of a command that takes only flags, and prints nothing. -? gives flag.ErrHelp.
func ParseFlags(flags *flag.FlagSet, args []string) error {
	flags.SetOutput(io.Discard)
	help := flags.Bool("?", false, "")
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case *help:
		return flag.ErrHelp
	case flags.NArg() > 0:
		return fmt.Errorf("%q follows no flag", flags.Arg(0))
	}
	return nil
}
