package nats

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	natsgo "github.com/nats-io/nats.go"
)

// settings are how to reach the servers. The credentials are taken out of the URLs at once, so that no message can repeat them.
type settings struct {
	address string
	options []natsgo.Option
	// syncsAlways is the operator's word, since NATS tells only its system account.
	syncsAlways bool
	// streamBytes is the size of a new mailbox, or 0 if none was given.
	streamBytes int64
	secrets     []string
}

const (
	syncVariable = "EMCUE_NATS_SYNC_ALWAYS"
	sizeVariable = "EMCUE_NATS_STREAM_MB"
	// minStreamMB leaves the directory room for a card of the largest size.
	minStreamMB, maxStreamMB = 4, 1 << 20
)

// errBadURL does not quote the URL, in which a mistake may have made a password look like something else.
var errBadURL = errors.New("the cluster's URL must be nats://[USER:PASSWORD@]HOST[:PORT] or the same with tls://, with commas between several; " +
	"write any punctuation in a password as %XX, or put the password in NATS_PASSWORD")

// Address returns the servers' URLs, given as for At, without their credentials.
func Address(urls string) (string, error) {
	s, err := readSettings(urls)
	if err != nil {
		return "", err
	}
	return s.address, nil
}

func readSettings(urls string) (*settings, error) {
	s := &settings{syncsAlways: os.Getenv(syncVariable) == "1"}
	if size := os.Getenv(sizeVariable); size != "" {
		megabytes, err := strconv.ParseInt(size, 10, 64)
		if err != nil || megabytes < minStreamMB || megabytes > maxStreamMB {
			return nil, fmt.Errorf("%s takes a number of megabytes from %d to %d, not %q", sizeVariable, minStreamMB, maxStreamMB, size)
		}
		s.streamBytes = megabytes << 20
	}
	var addresses []string
	var given *url.Userinfo
	for text := range strings.SplitSeq(urls, ",") {
		u, err := url.Parse(strings.TrimSpace(text))
		if err != nil || u.Scheme != "nats" && u.Scheme != "tls" || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
			return nil, errBadURL
		}
		if u.User != nil && given != nil && u.User.String() != given.String() {
			return nil, errors.New("the cluster's URLs have different credentials; give them in one URL, and they serve for all")
		} else if u.User != nil {
			given = u.User
		}
		addresses = append(addresses, u.Scheme+"://"+u.Host)
		if u.Scheme == "tls" { // for all, lest one be reached in clear
			s.options = append(s.options, natsgo.Secure())
		}
	}
	s.address = strings.Join(addresses, ",")
	s.chooseCredentials(given)
	return s, s.readFiles()
}

func (s *settings) chooseCredentials(given *url.Userinfo) {
	user, password, token := os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD"), os.Getenv("NATS_TOKEN")
	switch inURL, has := given.Password(); {
	case has:
		user, password, token = given.Username(), inURL, ""
	case given != nil && password != "":
		user, token = given.Username(), ""
	case given != nil:
		user, token = "", given.Username()
	}
	if user != "" {
		s.options = append(s.options, natsgo.UserInfo(user, password))
	} else if token != "" {
		s.options = append(s.options, natsgo.Token(token))
	}
	s.secrets = []string{password, token}
}

// readFiles finds a wrong name now, when it can still stop the start. The files are read again at each connection, so they can be renewed.
func (s *settings) readFiles() error {
	paths := map[string]string{}
	for _, variable := range []string{"NATS_CREDS", "NATS_CA", "NATS_CERT", "NATS_KEY"} {
		paths[variable] = os.Getenv(variable)
		if paths[variable] == "" {
			continue
		}
		file, err := os.Open(paths[variable])
		if err != nil { // the value is left out, in case it is a file's content
			return fmt.Errorf("%s must name a file that can be read: %w", variable, errors.Unwrap(err))
		}
		_ = file.Close() // nothing was written
	}
	if (paths["NATS_CERT"] == "") != (paths["NATS_KEY"] == "") {
		return errors.New("NATS_CERT and NATS_KEY go together; set both or neither")
	}
	if paths["NATS_CREDS"] != "" {
		s.options = append(s.options, natsgo.UserCredentials(paths["NATS_CREDS"]))
	}
	if paths["NATS_CA"] != "" {
		s.options = append(s.options, natsgo.RootCAs(paths["NATS_CA"]))
	}
	if paths["NATS_CERT"] != "" {
		s.options = append(s.options, natsgo.ClientCert(paths["NATS_CERT"], paths["NATS_KEY"]))
	}
	return nil
}

// hide guards against a server that repeats a secret.
func (s *settings) hide(err error) error {
	for _, secret := range s.secrets {
		if secret != "" && strings.Contains(err.Error(), secret) {
			err = errors.New(strings.ReplaceAll(err.Error(), secret, "********"))
		}
	}
	return err
}
