package web

import (
	"net/http"

	"github.com/emcue-mq/emcue/internal/link"
)

const maxLoginBytes = 16 << 10

// RESTRoots are the paths under which each version of IBM's REST API is served.
var RESTRoots = []string{"/ibmmq/rest/v1", "/ibmmq/rest/v2", "/ibmmq/rest/v3"}

func (s *Server) addLoginRoutes() {
	for _, root := range RESTRoots {
		s.routes.Handle("POST "+root+"/login", s.loggingIn(passwordIn))
		s.Handle("GET "+root+"/login", describeLogin)
		s.Handle("DELETE "+root+"/login", s.logOut)
	}
	s.routes.Handle("POST /emcue/login", s.loggingIn(s.tokenIn))
}

// readLogin holds nothing against the budget: the limit on connections bounds these few bytes.
func readLogin(r *http.Request, value any) *Problem {
	return readJSON(r, maxLoginBytes, func(int) *Problem { return nil }, value)
}

func passwordIn(r *http.Request) (link.WebPeer, *Problem) {
	var given struct{ Username, Password string }
	problem := readLogin(r, &given)
	if problem == nil && given.Username == "" {
		problem = Problemf(http.StatusBadRequest, "", "The request names no user.").Fix(`Send {"username": "…", "password": "…"}.`)
	}
	return link.WebPeer{User: given.Username, Password: given.Password}, problem
}

func (s *Server) tokenIn(r *http.Request) (link.WebPeer, *Problem) {
	var given struct{ Token string }
	problem := readLogin(r, &given)
	if problem == nil {
		problem = s.checkOwnerToken(r, given.Token)
	}
	return link.WebPeer{Owner: true}, problem
}

// loggingIn needs no CSRF header, as IBM's does not: no form can send application/json.
func (s *Server) loggingIn(read func(*http.Request) (link.WebPeer, *Problem)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !isSameOrigin(w, r) {
			return
		}
		var caller *Caller
		peer, problem := read(r)
		if problem == nil {
			caller, problem = s.connect(r, &peer, func() {})
		}
		if problem != nil {
			problem.Write(w)
			return
		}
		caller.close()
		s.setCookie(w, r, s.sessions.begin(peer), int(sessionLife.Seconds()))
	}
}

func (s *Server) logOut(w http.ResponseWriter, r *http.Request, caller *Caller) {
	if caller.session != nil {
		s.sessions.end(caller.session)
	}
	s.setCookie(w, r, "", -1)
}

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: r.TLS != nil,
	})
	w.WriteHeader(http.StatusNoContent)
}

// describeLogin gives everybody the role under which IBM's server, too, leaves decisions to the queue manager.
func describeLogin(w http.ResponseWriter, _ *http.Request, caller *Caller) {
	user := map[string]any{"name": caller.User, "role": []string{"MQWebUser"}, "authenticationMechanism": caller.mechanism}
	WriteJSON(w, http.StatusOK, map[string]any{"user": []any{user}})
}
