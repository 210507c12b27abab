package channel

import (
	"io"
	"sync"

	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// keyChoice is a key repository, and the certificate in it.
type keyChoice struct {
	repository      setting
	password, label string
}

// environment is IBM's rule that a process has one key repository for as long as it has any TLS connection.
var environment struct {
	sync.Mutex
	choice  keyChoice
	members int
}

// chooseKeys also reports whether the connect's own choice was overruled.
func (s *security) chooseKeys() (choice keyChoice, overruled bool) {
	if kept := s.kept.Load(); kept != nil {
		return *kept, false
	}
	environment.Lock()
	defer environment.Unlock()
	shared := environment.choice
	if environment.members == 0 || !s.sharesKeys() || shared.repository.text == s.own.repository.text && shared.label == s.own.label {
		return s.own, false
	}
	return shared, s.own.repository.text != "" || s.own.label != ""
}

func (s *security) sharesKeys() bool { return !s.is("EnvironmentScope", "CONNECTION") }

// member is the Host of one TLS connection, so that it learns when the socket closes.
type member struct {
	dial.Host
	joined, closed bool // under environment's lock
}

func (m *member) Socket(fd int) (io.ReadWriteCloser, error) {
	socket, err := m.Host.Socket(fd)
	if err != nil {
		return nil, err
	}
	return memberSocket{socket, m}, nil
}

func (m *member) join(choice keyChoice) {
	environment.Lock()
	defer environment.Unlock()
	if m.closed {
		return
	}
	m.joined = true
	if environment.members == 0 {
		environment.choice = choice
	}
	environment.members++
}

func (m *member) leave() {
	environment.Lock()
	defer environment.Unlock()
	if m.joined {
		environment.members--
	}
	m.joined, m.closed = false, true
}

type memberSocket struct {
	io.ReadWriteCloser
	member *member
}

func (s memberSocket) Close() error {
	s.member.leave()
	return s.ReadWriteCloser.Close()
}
