package web

import (
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
)

const csrfHeader = "ibm-mq-rest-csrf-token"

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Referrer-Policy":              "same-origin", // with none at all, a browser gives its own Origin as null
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
}

// answersTo refuses a name that somebody else's DNS could have pointed here. Under HTTPS the certificate does that.
func (s *Server) answersTo(w http.ResponseWriter, r *http.Request) bool {
	name := hostName(r.Host)
	_, err := netip.ParseAddr(name)
	isName := func(own string) bool { return hostName(own) == name }
	if r.TLS != nil || err == nil || name == "localhost" || isName(s.options.Address) || slices.ContainsFunc(s.options.Hosts, isName) {
		return true
	}
	// A name with no dot, as of a container, cannot be registered on the internet.
	if machine, _ := os.Hostname(); !s.address.IP.IsLoopback() && (!strings.Contains(name, ".") || isName(machine)) {
		return true
	}
	Problemf(http.StatusMisdirectedRequest, "", "This server does not answer to the name %q.", name).
		Fix("Use its IP address, or start it with --http-host and that name.").Write(w)
	return false
}

func hostName(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return strings.ToLower(strings.Trim(address, "[]"))
}

// isSameOrigin refuses whatever a browser sends for another origin's page, even a GET. Other programs send neither header.
func isSameOrigin(w http.ResponseWriter, r *http.Request) bool {
	switch site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin"); {
	case site == "same-origin", site == "none":
		return true
	case site == "" && (origin == "" || origin == "https://"+r.Host || origin == "http://"+r.Host && r.TLS == nil):
		return true
	}
	Problemf(http.StatusForbidden, "", "The request came from a page on another origin.").
		Fix("Use this server's own pages, or call it from a program.").Write(w)
	return false
}

// checkCSRF needs only the header's presence: no form can send it, and no other origin's script is allowed to.
func checkCSRF(r *http.Request) *Problem {
	if r.Method == http.MethodGet || r.Method == http.MethodHead || r.Header.Values(csrfHeader) != nil {
		return nil
	}
	return Problemf(http.StatusBadRequest, "MQWB0100E", "The CSRF header '%s' was omitted from the request.", csrfHeader).
		Fix("Send that header, with any value.")
}
