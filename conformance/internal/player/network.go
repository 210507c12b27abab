package player

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
)

// This file plays a scenario on three queue managers. Each has a play of its own, and the three share their names and handles.

// AddPartner makes another queue manager the second of the player's network, and then the third.
func (p *Player) AddPartner(target Target) error {
	partner, err := connect(target, p.runPrefix)
	if err == nil {
		p.partners = append(p.partners, partner)
	}
	return err
}

// ClosePartners disconnects from them.
func (p *Player) ClosePartners() (err error) {
	for _, partner := range p.partners {
		err = errors.Join(err, partner.Close())
	}
	return err
}

// joinPartners adds the facts $one, $two and $three, which are names, and $toone, $totwo and $tothree, which are CONNAMEs.
func (p *play) joinPartners() {
	p.sites = map[string]*play{scenario.Sites[0]: p}
	for i, partner := range p.partners {
		site := partner.newPlay(p.names)
		site.opened, site.descriptors = p.opened, p.descriptors
		p.sites[scenario.Sites[i+1]] = site
	}
	for name, site := range p.sites {
		p.facts["$"+name], p.facts["$to"+name] = site.target.QMgr, site.target.ConnName
	}
}

// siteOf returns the play of the queue manager that a step is for.
func (p *play) siteOf(step scenario.Step) *play { return cmp.Or(p.sites[step.Connection], p) }

// link does "link $C SITE SENDER'S ATTRIBUTES / RECEIVER'S ATTRIBUTES". The transmission queue has the channel's name.
func (p *play) link(from *play, command string) answer {
	words := strings.SplitN(command+" ", " ", 3)
	if len(words) < 3 || !strings.HasPrefix(words[0], p.prefix) || p.sites[words[1]] == nil {
		return answer{err: errors.New("link needs a name and a queue manager, as in: link $C two")}
	}
	name, to := words[0], p.sites[words[1]]
	sender, receiver, _ := strings.Cut(words[2], "/")
	done := to.mqsc(fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(RCVR) %s", name, receiver))
	if done.err == nil {
		done = from.mqsc(fmt.Sprintf("DEFINE QLOCAL(%s) USAGE(XMITQ)", name))
	}
	if done.err == nil {
		done = from.mqsc(fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(SDR) XMITQ(%[1]s) CONNAME(%s) %s", name, quote(to.target.ConnName), sender))
	}
	return done
}

// joinCluster does "cluster $K $A $B $C", which makes the queue managers a cluster with these receivers. The first is its repository.
func (p *play) joinCluster(command string) answer {
	words := strings.Fields(command)
	if len(words) != 1+len(scenario.Sites) || slices.ContainsFunc(words, func(name string) bool { return !strings.HasPrefix(name, p.prefix) }) {
		return answer{err: errors.New("cluster needs its name and three channels' names, as in: cluster $K $A $B $C")}
	}
	done := p.change("QMGR REPOS(" + words[0] + ")")
	define := func(site *play, name, kind, connName string) {
		if done.err == nil {
			done = site.mqsc(fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(%s) CLUSTER(%s) CONNAME(%s)", name, kind, words[0], quote(connName)))
		}
	}
	for i, name := range scenario.Sites {
		site := p.sites[name]
		if define(site, words[1+i], "CLUSRCVR", site.target.ConnName); site != p {
			define(site, words[1], "CLUSSDR", p.target.ConnName)
		}
	}
	return done
}

// cleanUpNetwork first lets every site undo its commands and stop its channels, since a running channel holds objects at both ends.
func (p *play) cleanUpNetwork() error {
	sites := slices.Collect(maps.Values(p.sites))
	var errs []error
	for _, site := range sites {
		errs = append(errs, site.undoAll())
	}
	for _, site := range sites {
		errs = append(errs, site.eachCurrentChannel("STOP CHANNEL(%s) MODE(FORCE)"))
	}
	for _, site := range sites {
		site.linked = true
		errs = append(errs, site.cleanUp())
	}
	return errors.Join(errs...)
}

// eachCurrentChannel gives a command to each of the scenario's channels that has a status. One that has no need of it may refuse.
func (p *play) eachCurrentChannel(format string) error {
	texts, err := p.admin.run(fmt.Sprintf("DISPLAY CHSTATUS(%s)", quote(p.prefix+"*")))
	errs := []error{unlessRefused(err)}
	for _, text := range texts {
		if name := attributes(text)["CHANNEL"]; strings.HasPrefix(name, p.prefix) {
			_, err := p.admin.run(fmt.Sprintf(format, quote(name)))
			errs = append(errs, unlessRefused(err))
		}
	}
	return errors.Join(errs...)
}
