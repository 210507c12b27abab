package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web/console"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web/rest"
)

// httpFlags are the flags with which run and serve describe their web server.
type httpFlags struct {
	address          listenAddresses
	hosts            []string
	certificate, key string
	selfSigned       bool

	// These are set for the developer container.
	tls   *tls.Config
	runAs map[string]string
	// optional lets start-up go on if the address, which nobody asked for, is taken.
	optional bool
}

func (f *httpFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(&f.address, "http", "serve the console, the REST API and metrics at `HOST:PORT`, where port 0 picks a free one")
	flags.StringArrayVar(&f.hosts, "http-host", nil, "also answer plain HTTP under this host `NAME`; may be repeated")
	flags.StringVar(&f.certificate, "http-cert", "", "use HTTPS, with the PEM certificate and its chain in `FILE`")
	flags.StringVar(&f.key, "http-key", "", "the PEM `FILE` with the private key, if that is not in --http-cert")
	flags.BoolVar(&f.selfSigned, "http-self-signed", false, "use HTTPS, with a certificate that is made at each start")
}

// start returns nil if no web server was asked for. The server needs no running queue manager, and outlasts one.
func (f *httpFlags) start(command *cobra.Command, qmgr string) (site *web.Server, err error) {
	switch {
	case f.address.namesAQMgr():
		return nil, errors.New("--http takes HOST:PORT with no name; it serves the default queue manager")
	case len(f.address) > 1:
		return nil, errors.New("give --http only once")
	case len(f.address) == 0 && (f.certificate != "" || f.key != "" || f.selfSigned || len(f.hosts) > 0):
		return nil, errors.New("the --http-* flags need --http HOST:PORT")
	case len(f.address) == 0:
		return nil, nil
	}
	options := web.Options{QMgr: qmgr, Address: f.address[0], Hosts: f.hosts, RunAs: f.runAs, Report: func(line string) { tool.Note(command, line) }}
	if options.TLS, err = f.tlsConfig(); err != nil {
		return nil, err
	}
	site = web.New(options)
	console.Register(site)
	rest.Register(site)
	if err = site.Start(); err == nil {
		return site, nil
	}
	if f.optional {
		tool.Note(command, fmt.Sprintf("there is no web server: %v; choose another address with --http", err))
		return nil, nil
	}
	return nil, fmt.Errorf("--http: %w; choose another address", err)
}

func (f *httpFlags) tlsConfig() (*tls.Config, error) {
	switch {
	case f.certificate != "" && f.selfSigned:
		return nil, errors.New("give --http-cert or --http-self-signed, and not both")
	case f.certificate == "" && f.key != "":
		return nil, errors.New("--http-key needs --http-cert")
	case f.certificate != "":
		return web.LoadCertificate(f.certificate, f.key)
	case f.selfSigned:
		return web.SelfSigned(f.hosts)
	}
	return f.tls, nil
}

func announce(command *cobra.Command, site *web.Server) {
	if site == nil {
		return
	}
	tool.Note(command, "the web server is at "+site.URL())
	if link := site.OwnerLink(); link != "" {
		tool.Note(command, "sign in as the owner at "+link)
	}
}

// pointProgramsAt tells the command of emcue run where the web server is, since its port may be any free one.
func pointProgramsAt(site *web.Server) error {
	if site == nil {
		return errors.Join(os.Unsetenv("EMCUE_HTTP_URL"), os.Unsetenv("EMCUE_HTTP_TOKEN"))
	}
	return errors.Join(os.Setenv("EMCUE_HTTP_URL", site.URL()), os.Setenv("EMCUE_HTTP_TOKEN", site.OwnerToken()))
}
