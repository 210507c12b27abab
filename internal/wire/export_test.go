package wire

import (
	"testing"
	"time"
)

// The tests that use wiretest must sit outside the package.

var DialWithin = dialWithin

func ListenWithin(connect, lastReply time.Duration, socketPath string, engine Engine) (*Server, error) {
	return listenWith(patience{connect, lastReply}, socketPath, engine)
}

// RawPut returns a put of body, as a frame of any kind.
func RawPut(kind byte, body string) []byte {
	return encode(header{kind: frameKind(kind), verb: verbPut}, putFields, &PutCall{MD: sampleMD(), PMO: samplePMO(), Body: []byte(body)})
}

// RawGet returns a call of get.
func RawGet() []byte {
	return encode(header{kind: kindCall, verb: verbGet}, getFields, &GetCall{MD: sampleMD(), GMO: sampleGMO()})
}

func ListenTCPWithin(connect time.Duration, engine Engine, gate Gate) (*Server, error) {
	return listenTCPWith(patience{connect, time.Minute}, "127.0.0.1:0", engine, gate)
}

// RememberFor changes how long ended connections are remembered. It must precede the test's servers.
func RememberFor(t *testing.T, period time.Duration) {
	before := rememberFor
	rememberFor = period
	t.Cleanup(func() { rememberFor = before })
}

// Ended returns a channel that closes once the server has finished with a connection.
func Ended(b *Break) <-chan struct{} {
	resumables.mu.Lock()
	defer resumables.mu.Unlock()
	return resumables.byToken[b.token].ended
}

// StopAcknowledging makes a link behave as one from a release without acknowledgements.
func StopAcknowledging(link Link) { link.(*remoteLink).channel.Resumable = false }

const MaxStrangers = 50

// Tests count heartbeat intervals in milliseconds.
func init() { heartbeatUnit, maxStrangers = time.Millisecond, MaxStrangers }
