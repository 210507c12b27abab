package channel

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

const (
	maxTableSize    = 8 << 20
	downloadTimeout = 30 * time.Second
	maxRedirects    = 5
)

var urlScheme = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]*://|file:)`)

func isURL(location string) bool { return urlScheme.MatchString(location) }

// withoutSecrets hides a URL's user, password and query, even if it cannot be parsed.
func withoutSecrets(location string) string {
	scheme := urlScheme.FindString(location)
	if scheme == "" || strings.HasPrefix(strings.ToLower(scheme), "file:") {
		return location
	}
	rest := location[len(scheme):]
	at, query := strings.LastIndexByte(rest, '@'), strings.IndexByte(rest, '?')
	switch {
	case query >= 0 && query < at:
		rest = "..."
	case query >= 0:
		rest = rest[at+1:query] + "?..."
	default:
		rest = rest[at+1:]
	}
	return scheme + rest
}

func (r *Route) fetch(t table) ([]byte, mq.Result) {
	reason, read := int32(mq.MQRC_CCDT_URL_ERROR), r.readURL
	if !isURL(t.location) {
		reason, read = mq.MQRC_Q_MGR_NAME_ERROR, func(path string) ([]byte, error) { return readFile(path, maxTableSize) }
	}
	data, err := read(t.location)
	if err != nil {
		return nil, mq.Failf(reason, "%s cannot be read: %v", t, err)
	}
	return data, mq.OK
}

func (r *Route) readURL(location string) (data []byte, err error) {
	parsed, err := url.Parse(location)
	if err != nil {
		return nil, errors.New("it is not a valid URL; write special characters as %XX") // the error would quote a password
	}
	switch parsed.Scheme {
	case "file":
		if parsed.Host != "" && parsed.Host != "localhost" {
			return nil, errors.New("a file's URL has three slashes and a full path, as in file:///etc/ccdt.json")
		}
		return readFile(cmp.Or(parsed.Path, parsed.Opaque), maxTableSize)
	case "http", "https":
		trusted, err := r.security.webAuthorities()
		if err != nil {
			return nil, err
		}
		err = errors.New("the library panicked; EMCUE_LOG shows where") // unless the download returns
		dial.Await(r.host, func() { data, err = download(location, trusted, cmp.Or(r.settings.connectTimeout, downloadTimeout)) })
		return data, err
	}
	return nil, errors.New("give a path, or a file, http or https URL")
}

// download trusts the system's authorities if trusted is nil.
func download(location string, trusted *x509.CertPool, timeout time.Duration) ([]byte, error) {
	client := http.Client{
		Timeout:   timeout,
		Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: trusted}},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if len(earlier) > maxRedirects || earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
				return fmt.Errorf("it is redirected more than %d times, or from https to http", maxRedirects)
			}
			return nil
		},
	}
	response, err := client.Get(location)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the URL
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readAtMost(response.Body, maxTableSize)
}

// readFile refuses a pipe or a device, where a read might never end.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // the caller names the file
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() && path != os.DevNull {
		return nil, errors.New("it is not a plain file")
	}
	return readAtMost(file, limit)
}

func readAtMost(source io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	}
	return data, err
}
