package player

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// topicOf returns the full topic string of an opened descriptor, or "" if it does not tell.
func topicOf(od *mqOD) string {
	if od.ResObjectString == "" && od.ObjectName == "" {
		return od.ObjectString
	}
	return od.ResObjectString
}

func (p *play) noteRetained(putOptions int32, topic string) {
	if putOptions&constant("MQPMO_RETAIN") != 0 {
		p.retained.Store(topic, true)
	}
}

// cleanUp leaves the queue manager as the scenario found it, however far the scenario got.
func (p *play) cleanUp() error {
	var errs []error
	if p.routes != nil { // a client that is still reconnecting could not disconnect
		p.routes.relay.mend()
		errs = append(errs, setEnvironment(p.routes.former))
	}
	if p.ending != "" {
		errs = append(errs, p.resume())
	}
	for name := range p.started {
		p.await(name)
	}
	for _, c := range p.connections {
		if c.connected { // these fail if the scenario has disconnected or stopped the queue manager
			_ = c.Back()
			_ = c.Disc()
		}
	}
	if p.routes != nil {
		errs = append(errs, p.routes.close())
	}
	errs = append(errs, p.undoAll(), p.clearRetained())
	// A real queue manager frees a closed connection's objects a moment later.
	var err error
	poll(func() bool {
		err = errors.Join(p.deleteAll("SUB"), p.deleteAll("TOPIC"), p.deleteAll("QUEUE"), p.deleteAll("NAMELIST"), p.deleteAll("PROCESS"), p.deleteAll("AUTHINFO"))
		if p.routes != nil || p.linked {
			err = errors.Join(err, p.deleteChannels())
		}
		if p.linked && isRefusal(err) { // a forced stop can leave a batch in doubt
			errs = append(errs, p.eachCurrentChannel("RESOLVE CHANNEL(%s) ACTION(COMMIT)"))
		}
		return !isRefusal(err)
	})
	return errors.Join(append(errs, err)...)
}

func (p *play) undoAll() error {
	var errs []error
	for _, command := range slices.Backward(p.undo) {
		if _, err := p.admin.run(command); err != nil {
			errs = append(errs, fmt.Errorf("run this by hand: %w", err))
		}
	}
	p.undo = nil
	return errors.Join(errs...)
}

func (p *play) clearRetained() error {
	var errs []error
	// A put through an alias does not tell its topic string, which is that of one of the scenario's objects.
	if _, untold := p.retained.LoadAndDelete(""); untold {
		texts, err := p.admin.run(fmt.Sprintf("DISPLAY TOPIC(%s) TOPICSTR", quote(p.prefix+"*")))
		errs = append(errs, unlessRefused(err))
		for _, text := range texts {
			if topic := attributes(text)["TOPICSTR"]; strings.Contains(topic, p.prefix) {
				p.retained.Store(topic, true)
			}
		}
	}
	for topic := range p.retained.Range {
		_, err := p.admin.run(fmt.Sprintf("CLEAR TOPICSTR(%s) CLRTYPE(RETAINED)", quote(fmt.Sprint(topic))))
		errs = append(errs, unlessRefused(err)) // refused when nothing is retained there
	}
	return errors.Join(errs...)
}

// deleteAll asks what exists, since MQI calls make objects too.
func (p *play) deleteAll(kind string) error {
	texts, err := p.admin.run(fmt.Sprintf("DISPLAY %s(%s)", kind, quote(p.prefix+"*")))
	if err != nil {
		return unlessRefused(err) // nothing has the prefix
	}
	var errs []error
	for _, text := range texts {
		shown := attributes(text)
		if !strings.HasPrefix(shown[kind], p.prefix) {
			continue
		}
		command := fmt.Sprintf("DELETE %s(%s)", kind, quote(shown[kind]))
		if kind == "QUEUE" {
			command = fmt.Sprintf("DELETE %s(%s)", shown["TYPE"], quote(shown[kind]))
		}
		if shown["TYPE"] == "QLOCAL" {
			command += " PURGE"
		}
		_, err := p.admin.run(command)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func unlessRefused(err error) error {
	if isRefusal(err) {
		return nil
	}
	return err
}
