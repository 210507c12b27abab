package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/emcue-mq/emcue/conformance/internal/player"
	"github.com/emcue-mq/emcue/conformance/internal/scenario"
)

// This file finds the second and third queue managers, or makes them.

// partnerFlag holds the values of -partner.
type partnerFlag []player.Target

func (f *partnerFlag) String() string { return "" }

// Set reads NAME/ADDRESS, or NAME/ADDRESS/CHANNEL for a client connection.
func (f *partnerFlag) Set(text string) error {
	words := strings.Split(text, "/")
	if len(words) < 2 || len(words) > 3 || slices.Contains(words, "") {
		return errors.New("give NAME/HOST(PORT) for local bindings, or NAME/HOST(PORT)/CHANNEL to connect as a client")
	}
	target := player.Target{QMgr: words[0], ConnName: words[1], Direct: true}
	if len(words) == 3 {
		target.Client, target.Address, target.Channel = true, words[1], words[2]
	}
	*f = append(*f, target)
	return nil
}

// stage is the players of a run. A throwaway's further queue managers start with the first scenario that needs them.
type stage struct {
	options
	target player.Target
	main   *player.Player
	// cluster is a player on three joined queue managers, since separate throwaways would need NATS.
	cluster  *player.Player
	linked   bool
	releases []func() error
}

func (s *stage) close() (err error) {
	for _, release := range slices.Backward(s.releases) {
		err = errors.Join(err, release())
	}
	return err
}

func (s *stage) playerFor(sc scenario.Scenario) (p *player.Player, err error) {
	switch {
	case !slices.Contains(sc.Needs, scenario.NeedsNetwork):
	case slices.Contains(sc.Needs, scenario.NeedsCluster) && s.emcue != "":
		if s.cluster == nil {
			err = s.startCluster()
		}
		return s.cluster, err
	case !s.linked:
		s.linked, err = true, s.addPartners()
	}
	return s.main, err
}

func (s *stage) addPartners() error {
	partners := slices.Clone(s.partners)
	for i := range partners {
		partners[i].User, partners[i].Password = s.user, s.password
	}
	for i := 0; s.emcue != "" && i < len(scenario.Sites)-1; i++ {
		partner, err := startPartner(filepath.Join(s.emcue, "bin"), fmt.Sprint("PARTNER", i+2), s.target.Client)
		if err != nil {
			return err
		}
		partners, s.releases = append(partners, partner), append(s.releases, func() error { return partner.Control("stop") })
	}
	s.releases = append(s.releases, s.main.ClosePartners)
	for _, partner := range partners {
		if err := s.main.AddPartner(partner); err != nil {
			return err
		}
	}
	return nil
}

// startCluster holds an emcue run open until the stage closes, and links its queue managers into the throwaway's data folder.
func (s *stage) startCluster() error {
	names, args := []string{"MEMBER1", "MEMBER2", "MEMBER3"}, []string{"run"}
	for _, name := range names {
		args = append(args, "--qmgr", name)
	}
	run := exec.Command(filepath.Join(s.emcue, "bin", "emcue"), append(args, "--", "sh", "-c", `echo "$EMCUE_DATA" && cat`)...)
	run.Stderr, run.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true} // Ctrl-C must leave it for the clean-up
	input, inputErr := run.StdinPipe()
	output, outputErr := run.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, run.Start()); err != nil {
		return err
	}
	s.releases = append(s.releases, func() error { return errors.Join(input.Close(), run.Wait()) })
	folder, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("%s did not start: %w", run, err)
	}
	for _, name := range names {
		target := player.Target{QMgr: name, ConnName: "127.0.0.1(1)", Direct: true} // joined queue managers ignore CONNAME
		if err := os.Symlink(filepath.Join(strings.TrimSpace(folder), "qmgrs", name), filepath.Join(os.Getenv("EMCUE_DATA"), "qmgrs", name)); err != nil {
			return err
		}
		if s.cluster != nil {
			err = s.cluster.AddPartner(target)
		} else if s.cluster, err = player.Connect(target); err == nil {
			s.releases = append(s.releases, s.cluster.Close, s.cluster.ClosePartners)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
