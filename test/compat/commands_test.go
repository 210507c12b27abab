package compat

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

var (
	subcommands = regexp.MustCompile(`(?mi)^\S*.*commands.*:\n((?:  .*\n)+)`)
	ownFlag     = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
	// An IBM command's flags are those of its synopsis, and those that start a line below it.
	ibmSynopsis   = regexp.MustCompile(`(?m)^Usage:.*\n(?:   .*\n)*`)
	synopsisFlag  = regexp.MustCompile(`[\[( ](-\w+)`)
	explainedFlag = regexp.MustCompile(`(?m)^ +(-\w+)`)
)

// TestCommandsAndFlags reads the binary's help, so it works on a build of any release.
func TestCommandsAndFlags(t *testing.T) {
	prefix, built := testkit.Prefix(t), exports{}
	for _, folder := range []string{"bin", "samp/bin"} {
		entries := testkit.Value(os.ReadDir(filepath.Join(prefix, folder)))(t)
		for _, entry := range entries {
			built.add(folder, "%s", entry.Name())
		}
	}
	var explore func(words []string)
	explore = func(words []string) {
		command := exec.CommandContext(t.Context(), filepath.Join(prefix, "bin", "emcue"), append([]string{"help"}, words...)...)
		command.Env = []string{"EMCUE_DATA=" + t.TempDir()}
		output, err := command.CombinedOutput()
		help, name := string(output), strings.Join(append([]string{"emcue"}, words...), " ")
		if err != nil || !strings.Contains(help, "Usage:") {
			t.Fatalf("the help of %s is %q (%v)", name, help, err)
		}
		if len(words) == 1 && slices.Contains(built["bin"], words[0]) {
			addIBMFlags(built, name, help)
			return
		}
		help = help[strings.Index(help, "Usage:"):]
		addOwnFlags(built, name, help)
		for _, section := range subcommands.FindAllStringSubmatch(help, -1) {
			for line := range strings.Lines(section[1]) {
				word := strings.Fields(line)[0]
				built.add(name, "%s", word)
				explore(append(slices.Clone(words), word))
			}
		}
	}
	explore(nil)
	keep(t, "commands.txt", built)
}

func addOwnFlags(built exports, command, help string) {
	for _, match := range ownFlag.FindAllStringSubmatch(help, -1) {
		for _, spelling := range match[1:3] {
			switch {
			case spelling == "" || match[2] == "--help":
			case match[3] != "":
				built.add(command, "%s VALUE", spelling)
			default:
				built.add(command, "%s", spelling)
			}
		}
	}
}

func addIBMFlags(built exports, command, help string) {
	for _, match := range append(synopsisFlag.FindAllStringSubmatch(ibmSynopsis.FindString(help), -1), explainedFlag.FindAllStringSubmatch(help, -1)...) {
		built.add(command, "%s", match[1])
	}
}
