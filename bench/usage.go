package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// procField reads the value of a "name: value" line in a file of /proc.
func procField(file, name string) (string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", file, name)
}

func procMegabytes(file, name string) (float64, error) {
	value, err := procField(file, name)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSuffix(value, " kB"), 64)
	return kibibytes * 1024 / 1e6, err
}

func (p *process) procFile(name string) string {
	return fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, name)
}

func (p *process) residentMB() (float64, error) { return procMegabytes(p.procFile("status"), "VmRSS") }
func (p *process) peakMB() (float64, error)     { return procMegabytes(p.procFile("status"), "VmHWM") }

// cpuTime sums the user and system time of the processes.
func cpuTime(processes ...*process) (total time.Duration, err error) {
	const tick, userTimeField = 10 * time.Millisecond, 11
	for _, p := range processes {
		stat, err := os.ReadFile(p.procFile("stat"))
		if err != nil {
			return 0, err
		}
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		var user, system time.Duration
		if _, err := fmt.Sscan(fields[userTimeField]+" "+fields[userTimeField+1], &user, &system); err != nil {
			return 0, err
		}
		total += (user + system) * tick
	}
	return total, nil
}

func diskMB(folder string) (total float64, err error) {
	err = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if os.IsNotExist(err) { // A compaction removed it.
			return nil
		}
		if err == nil {
			total += float64(info.Sys().(*syscall.Stat_t).Blocks) * 512 / 1e6
		}
		return err
	})
	return total, err
}
