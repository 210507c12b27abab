package control

import (
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Version is dspmqver.
var Version = command{
	name:   "dspmqver",
	usage:  "dspmqver [-b] [-f SumOfFields]",
	flags:  map[string]flagRule{"b": {}, "f": {takesValue: true}},
	misuse: ibm.BadVersionOption,
	run:    displayVersion,
}

// versionField is one line of the output. -f selects fields by the sum of their numbers.
type versionField struct {
	number       uint64
	title, value string
}

func displayVersion(call *invocation) error {
	fields, err := versionFields()
	if err != nil {
		return err
	}
	all := uint64(1)<<len(fields) - 1
	chosen := all
	if text, given := call.value("f"); given {
		chosen, err = strconv.ParseUint(text, 10, 64)
		if err != nil || chosen == 0 || chosen > all {
			return call.misused("-f needs a sum of field numbers from 1 to %d, such as 2 for the version, not %q", all, text)
		}
	}
	for _, field := range fields {
		switch {
		case chosen&field.number == 0:
		case call.has("b"):
			call.say("%s", field.value)
		default:
			call.say("%-13s%s", field.title+":", field.value)
		}
	}
	return nil
}

func versionFields() ([]versionField, error) {
	installation, err := install.Find()
	if err != nil {
		return nil, err
	}
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return nil, err
	}
	root, _ := findRoot() // build scripts ask for the version where there is no home, so DataPath may be blank
	return []versionField{
		{1, "Name", "emcue"},
		{2, "Version", mq.LevelName},
		{4, "Level", "emcue " + install.Version()},
		{8, "BuildType", runtime.Version()},
		{16, "Platform", "emcue for " + runtime.GOOS + "/" + runtime.GOARCH},
		{32, "Mode", strconv.Itoa(strconv.IntSize) + "-bit"},
		{64, "O/S", unix.ByteSliceToString(system.Sysname[:]) + " " + unix.ByteSliceToString(system.Release[:])},
		{512, "InstName", install.Name},
		{256, "InstDesc", "emcue follows the interfaces of IBM MQ and is independent of IBM"},
		{2048, "Primary", "N/A"},
		{128, "InstPath", installation.Prefix()},
		{4096, "DataPath", string(root)},
		{1024, "MaxCmdLevel", strconv.Itoa(mq.CommandLevel)},
		{8192, "LicenseType", "Apache-2.0"},
	}, nil
}
