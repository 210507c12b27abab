package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// FindOrMakeSpare is Find for a server that must start even if its user has no home to write in. That user gets a
// spare root in a temporary folder, which Find gives from then on.
func FindOrMakeSpare(getenv func(string) string) (root Root, spare bool, err error) {
	root = Personal(getenv)
	if getenv("EMCUE_DATA") != "" || !lacksHome(getenv, root) {
		root, err = Find(getenv)
		return root, false, err
	}
	if root, found := existingSpare(getenv); found {
		return root, true, nil
	}
	for _, path := range sparePaths(getenv) {
		failure := os.Mkdir(path, 0o755)
		if isOnlyOurs(path) {
			return Root(path), true, nil
		}
		if failure == nil || errors.Is(failure, fs.ErrExist) {
			failure = fmt.Errorf("%q is not a folder that only this user can change", path)
		}
		err = errors.Join(err, failure)
	}
	return "", false, fmt.Errorf("this user has no home folder to write in; set EMCUE_DATA to a folder that it can write: %w", err)
}

// lacksHome reports whether the personal root is missing and cannot be made. XDG_STATE_HOME is a choice, so it stands.
func lacksHome(getenv func(string) string, personal Root) bool {
	if personal == "" || getenv("XDG_STATE_HOME") != "" {
		return personal == ""
	}
	path := string(personal)
	if _, err := os.Stat(path); err == nil {
		return false
	}
	for {
		path = filepath.Dir(path)
		err := unix.Access(path+"/.", unix.W_OK|unix.X_OK)
		if !errors.Is(err, unix.ENOENT) || path == filepath.Dir(path) {
			return err != nil
		}
	}
}

func existingSpare(getenv func(string) string) (Root, bool) {
	for _, path := range sparePaths(getenv) {
		if isOnlyOurs(path) {
			return Root(path), true
		}
	}
	return "", false
}

// sparePaths prefers /var/tmp to /tmp, because it outlasts a reboot.
func sparePaths(getenv func(string) string) []string {
	name := "emcue-" + strconv.Itoa(os.Geteuid())
	if dir := getenv("TMPDIR"); dir != "" {
		return []string{filepath.Join(dir, name)}
	}
	return []string{"/var/tmp/" + name, "/tmp/" + name}
}

// isOnlyOurs guards a name that anybody could have taken first, to put a queue manager in the place of ours.
func isOnlyOurs(path string) bool {
	var info unix.Stat_t
	return unix.Lstat(path, &info) == nil && info.Mode&unix.S_IFMT == unix.S_IFDIR &&
		int(info.Uid) == os.Geteuid() && info.Mode&(unix.S_IWGRP|unix.S_IWOTH) == 0
}
