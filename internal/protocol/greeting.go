package protocol

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// ForeignProtocolError describes a peer whose first bytes are not emcue's.
type ForeignProtocolError struct {
	// Protocol says what the peer speaks, and is empty if that is unknown.
	Protocol string
	// Start is its first bytes.
	Start string
}

func (e *ForeignProtocolError) Error() string {
	if e.Protocol == "" {
		return fmt.Sprintf("the other end does not speak emcue's protocol: it began with %+q", e.Start)
	}
	return "the other end speaks " + e.Protocol
}

const (
	ibmProtocol = "IBM's own channel protocol, which emcue does not. A program that uses the MQI needs emcue's library in place of IBM's; " +
		"IBM's Java and managed .NET clients and IBM's queue managers cannot connect"
	httpProtocol = "HTTP, but this port is for programs that use emcue's MQI library"
)

// signatureLength is how many bytes tell the protocols apart.
const signatureLength = 3

var signatures = map[string]string{
	"TSH": ibmProtocol, "\xe3\xe2\xc8": ibmProtocol, // in ASCII and in EBCDIC
	"GET": httpProtocol, "POS": httpProtocol, "PUT": httpProtocol, "HEA": httpProtocol, "DEL": httpProtocol, "OPT": httpProtocol,
	"PAT": httpProtocol, "CON": httpProtocol, "TRA": httpProtocol, "PRI": httpProtocol, "HTT": httpProtocol,
	"AMQ": "AMQP, which emcue does not",
	"SSH": "SSH",
}

// checkStart refuses a stream as soon as its first bytes, however few, cannot be a greeting.
func checkStart(b []byte) error {
	start := string(b[:min(len(b), len(magic))])
	if strings.HasPrefix(magic, start) {
		return nil
	}
	return &ForeignProtocolError{Protocol: signatures[start[:min(len(start), signatureLength)]], Start: start}
}

// TakeGreeting reads the other end's greeting.
func (r *Reader) TakeGreeting() ([]byte, error) {
	if err := r.fill(signatureLength); err != nil {
		return nil, err
	}
	if err := checkStart(r.buf[r.start:]); err != nil {
		return nil, err
	}
	greeting, err := r.take(greetingLength)
	if err != nil {
		return nil, err
	}
	return greeting, checkStart(greeting)
}

// versions is the range of protocol versions that one end speaks.
type versions struct{ oldest, newest uint16 }

var ourVersions = versions{1, 1}

func (v versions) greeting() []byte {
	b := binary.LittleEndian.AppendUint16([]byte(magic), v.oldest)
	return binary.LittleEndian.AppendUint16(b, v.newest)
}

// Greeting returns the bytes with which each end of this release begins.
func Greeting() []byte { return ourVersions.greeting() }

// CheckGreeting returns an error unless the peer shares a version with this release.
func CheckGreeting(b []byte) error {
	if err := checkStart(b); err != nil {
		return err
	}
	theirs := versions{binary.LittleEndian.Uint16(b[len(magic):]), binary.LittleEndian.Uint16(b[len(magic)+2:])}
	if max(theirs.oldest, ourVersions.oldest) > min(theirs.newest, ourVersions.newest) {
		return fmt.Errorf("the other end speaks protocol versions %d to %d and this one %d to %d; upgrade the older emcue",
			theirs.oldest, theirs.newest, ourVersions.oldest, ourVersions.newest)
	}
	return nil
}
