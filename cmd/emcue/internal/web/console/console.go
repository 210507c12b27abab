// Package console is the web console: its page, embedded in the binary, and the JSON under /console/api that only the page uses.
//
// It is a client. Each request makes MQI calls and runs commands on a connection that has the signed-in user's authority.
package console

import (
	"embed"
	"io/fs"
	"net/http"
	"path"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
)

//go:embed assets
var assets embed.FS

// contentTypes are given here because the machine's own table may be wrong, and a browser then refuses a module.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// Register adds the console's routes to a server.
func Register(server *web.Server) {
	server.HandlePublic("GET /{$}", asset("assets/index.html"))
	_ = fs.WalkDir(assets, "assets", func(name string, _ fs.DirEntry, _ error) error { // embedded files can always be read
		if contentTypes[path.Ext(name)] != "" {
			server.HandlePublic("GET /console/"+name, asset(name))
		}
		return nil
	})
	server.HandlePublic("GET /console/{$}", http.RedirectHandler("/", http.StatusFound))
	server.HandlePublic("GET /ibmmq/console/", http.RedirectHandler("/", http.StatusFound))

	for pattern, answer := range map[string]answerer{
		"GET /console/api/queues":        reporting("EMCUE DEPTHS"),
		"GET /console/api/topics":        reporting("EMCUE TOPICS"),
		"GET /console/api/subscriptions": reporting("EMCUE SUBS"),
		"GET /console/api/refusals":      reporting("EMCUE WHY"),
		"GET /console/api/forecast":      forecast,
		"GET /console/api/topic":         topicDetails,
		"GET /console/api/display":       display,
		"GET /console/api/messages":      listMessages,
		"GET /console/api/message":       showMessage,
		"POST /console/api/send":         send,
		"POST /console/api/mqsc":         runScript,
	} {
		server.Handle(pattern, answer.serve)
	}
	server.Handle("GET /console/api/data", downloadData)
	server.Handle("POST /console/api/listen", listen)
}

func asset(name string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		content, _ := assets.ReadFile(name) // it was listed
		_, _ = w.Write(content)             // only the connection can fail
	})
}

// answerer is a route whose answer is JSON.
type answerer func(*http.Request, *web.Caller) (any, *web.Problem)

func (answer answerer) serve(w http.ResponseWriter, r *http.Request, caller *web.Caller) {
	value, problem := answer(r, caller)
	if problem != nil {
		problem.Write(w)
		return
	}
	web.WriteJSON(w, http.StatusOK, value)
}

func badRequest(format string, args ...any) *web.Problem {
	return web.Problemf(http.StatusBadRequest, "", format, args...)
}
