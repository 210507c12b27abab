package rest

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web/webtest"
	"github.com/emcue-mq/emcue/mqi"
)

const (
	v2, v3    = "/ibmmq/rest/v2/messaging/qmgr/{qm}", "/ibmmq/rest/v3/messaging/qmgr/{qm}"
	onQ, ofQ  = "/queue/Q/message", "/queue/Q/messagelist"
	someID    = "0102030405060708090a0b0c0d0e0f101112131415161718"
	oneAtRest = "DISPLAY QSTATUS(Q) WHERE(UNCOM EQ NO) CURDEPTH"
)

func newSite(t testing.TB, mqsc string) *webtest.Site {
	return webtest.New(t, web.Options{}, Register).Running("DEFINE QLOCAL(Q)\n" + mqsc)
}

func wantHeaders(t *testing.T, a webtest.Answer, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if name, value, _ := strings.Cut(line, ": "); a.Header.Get(name) != value {
			t.Errorf("want %s, got %q", line, a.Header.Get(name))
		}
	}
}

func openQ(s *webtest.Site) (queue mqi.MQObject) {
	qmgr, err := mqi.Conn(s.QMgr.Name())
	s.Check(err)
	s.Cleanup(func() { s.Check(qmgr.Disc()) })
	od := mqi.NewMQOD()
	od.ObjectName = "Q"
	queue, err = qmgr.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED)
	s.Check(err)
	return queue
}

func TestAMessageKeepsItsHeaders(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	given := []string{
		"ibm-mq-md-correlationId: order 7", "ibm-mq-md-persistence: persistent", "ibm-mq-md-priority: 7", "ibm-mq-md-replyTo: R@OTHER",
		`ibm-mq-usr: b;true;boolean,d;1.5;double,l;-7;long,q;"x\",y;\u001b\\é";string`,
	}
	body := "<b>é\x1b[31m" + strings.Repeat("x", 3*firstRoom)
	id := s.Do("POST", v3+onQ, body, append(given, "ibm-mq-md-expiry: 9000000")...).Want(201).Header.Get(messageIDHeader)
	s.Do("GET", v3+ofQ, "").Want(200, `{"messages":[{"messageId":"`+id+`","correlationId":"order 7","format":"MQSTR"}]}`)
	wantHeaders(t, s.Do("GET", v2+onQ, "").Want(200, body), "ibm-mq-md-messageId: "+id[3:], "ibm-mq-usr: ", "ibm-mq-md-correlationId: 6f726465722037"+strings.Repeat("0", 34))
	got := s.Do("DELETE", v3+onQ+"?correlationId=order+7", "").Want(200)
	wantHeaders(t, got, append(given, "ibm-mq-md-messageId: "+id, "Content-Type: text/plain;charset=utf-8", "X-Content-Type-Options: nosniff")...)
	if expiry := got.Header.Get(expiryHeader); got.Text != body || len(expiry) != len("9000000") {
		t.Errorf("got %.40q, with the expiry %s", got.Text, expiry)
	}
	s.Do("DELETE", v3+onQ, "").Want(204)
	s.Await(oneAtRest, "CURDEPTH(0)")
}

func TestIDsSelectMessages(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	long := strings.Repeat("a", 30)
	s.Do("POST", v2+onQ, "").Want(201)
	s.Do("POST", v3+onQ, "first long", "ibm-mq-md-correlationId: "+long+"1").Want(201)
	s.Do("POST", v3+onQ, "second long", "ibm-mq-md-correlationId: "+long+"'2").Want(201)
	id := s.Do("POST", v2+onQ, "hex", "ibm-mq-md-correlationId: "+someID).Want(201).Header.Get(messageIDHeader)
	s.Do("GET", v3+onQ+"?correlationId="+long+"'2", "").Want(200, "second long")
	s.Do("GET", v3+onQ+"?correlationId=ID:"+someID, "").Want(200, "hex")
	s.Do("GET", v2+onQ+"?messageId="+someID, "").Want(204)
	if listing := s.Do("GET", v2+ofQ+"?limit=3", "").Want(200); strings.Count(listing.Text, "MQSTR") != 3 {
		t.Errorf("got %s", listing.Text)
	}
	wantHeaders(t, s.Do("DELETE", v3+onQ+"?messageId=ID:"+id, "").Want(200, "hex"), "ibm-mq-md-priority: 4", "ibm-mq-md-expiry: unlimited", "ibm-mq-md-persistence: nonPersistent")
	s.Do("DELETE", v2+onQ, "").Want(200)
	s.Await(oneAtRest, "CURDEPTH(2)")
}

func TestMQIProgramsShareTheQueue(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	queue := openQ(s)
	s.Do("POST", v3+onQ, "é", "ibm-mq-md-replyTo: R").Want(201)
	md, buffer := mqi.NewMQMD(), make([]byte, 10)
	length, err := queue.Get(md, mqi.NewMQGMO(), buffer)
	if s.Check(err); string(buffer[:length]) != "é" || md.Format != "MQSTR" || md.CodedCharSetId != 1208 || md.MsgType != mqi.MQMT_REQUEST {
		t.Errorf("got %q with %+v", buffer[:length], md)
	}

	md = mqi.NewMQMD()
	md.Format, md.CodedCharSetId = "MQSTR", 37
	s.Check(queue.Put(md, mqi.NewMQPMO(), []byte{0xC8, 0x89, 0x51}))
	s.Do("DELETE", v3+onQ, "").Want(200, "Hié")

	s.Check(queue.Put(mqi.NewMQMD(), mqi.NewMQPMO(), []byte{0xFF}))
	s.Do("DELETE", v3+onQ, "").Want(501, "MQWB0309E", "still on the queue")
	s.Await(oneAtRest, "CURDEPTH(1)")
}

func TestAClientThatGoesAwayLosesNoMessage(t *testing.T) {
	t.Parallel()
	s := newSite(t, "ALTER QMGR MAXMSGL(104857600)\nALTER QLOCAL(Q) MAXMSGL(104857600)")
	ctx, leave := context.WithCancel(t.Context())
	left := make(chan error)
	go func() {
		_, err := s.Client.Do(s.Request("DELETE", v3+onQ+"?wait=600000", "ignored").WithContext(ctx))
		left <- err
	}()
	s.Await("DISPLAY QSTATUS(Q) IPPROCS", "IPPROCS(1)")
	if leave(); <-left == nil {
		t.Fatal("the get did not wait")
	}
	s.Await("DISPLAY QSTATUS(Q) IPPROCS", "IPPROCS(0)")

	// This is more than the sockets between them hold, so the client leaves in the middle.
	s.Do("POST", v3+onQ, strings.Repeat("x", 32<<20)).Want(201)
	request := s.Request("DELETE", v3+onQ, "")
	conn, err := net.Dial("tcp", request.URL.Host)
	s.Check(err)
	s.Check(request.Write(conn))
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if s.Check(err); response.StatusCode != 200 {
		t.Fatalf("got %s", response.Status)
	}
	s.Check(conn.Close())
	s.Await(oneAtRest, "CURDEPTH(1)")
}

func TestAWaitingGetTakesAPublication(t *testing.T) {
	t.Parallel()
	s := newSite(t, "DEFINE SUB(S) TOPICSTR('/a//é/message') DEST(Q)\nDEFINE SUB(T) TOPICSTR('a/b') DEST(Q)")
	got := make(chan webtest.Answer, 1)
	go func() { got <- s.Do("DELETE", v3+onQ+"?wait=600000", "") }()
	s.Await("DISPLAY QSTATUS(Q) IPPROCS", "IPPROCS(1)")
	s.Do("POST", v3+"/topic/%2Fa%2F%2F%C3%A9/message/message", "odd").Want(201)
	(<-got).Want(200, "odd")
	s.Do("POST", v3+"/topic/a//b/message", "wrong").Want(400)
	s.Do("POST", v3+"/topic/a/b%2Fmessage", "wrong").Want(404)
	s.Do("POST", v3+"/topic/a/b/message", "plain", "ibm-mq-usr: n;1;byte").Want(201)
	wantHeaders(t, s.Do("DELETE", v3+onQ, "").Want(200, "plain"), "ibm-mq-usr: n;1;byte")
}

func TestBadMessagingRequestsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "DEFINE QLOCAL(FULL) MAXDEPTH(0)\nDEFINE QLOCAL(SHUT) GET(DISABLED) MAXMSGL(1)")
	s.Do("POST", v3+onQ, "kept").Want(201)
	for _, header := range []string{
		"ibm-mq-md-correlationId: ID:12", "ibm-mq-md-correlationId: " + strings.Repeat("x", 257), "ibm-mq-md-expiry: -1", "ibm-mq-md-expiry: 99999999901",
		"ibm-mq-md-persistence: yes", "ibm-mq-md-priority: 10", "ibm-mq-md-replyTo: a b", "ibm-mq-md-replyTo: " + strings.Repeat("Q", 49),
		"ibm-mq-usr: a", "ibm-mq-usr: a;300;byte", "ibm-mq-usr: a;1;number", `ibm-mq-usr: a;"x;string`, "ibm-mq-usr: Root.MQMD.UserIdentifier;mqm;string",
		"ibm-mq-usr: mqps.Top;x;string", "ibm-mq-usr: a;" + strings.Repeat("x", maxPropertiesHeader) + ";string",
	} {
		s.Do("POST", v3+onQ, "x", header).Want(400)
	}
	s.Do("POST", v2+onQ, "x", "ibm-mq-md-priority: 1").Want(400, "version 3")
	s.Do("POST", v3+onQ, "\xff").Want(400, "UTF-8")
	s.Do("POST", v3+onQ, "x", "Content-Type: text/plain;charset=latin1").Want(415)
	s.Do("POST", v3+onQ, "x", "Content-Type: application/octet-stream").Want(415)
	for _, query := range []string{"correlId=1", "messageId=", "correlationId=", "wait=-1", "wait=1&wait=2", "wait=%zz"} {
		s.Do("DELETE", v3+onQ+"?"+query, "").Want(400)
	}
	s.Do("DELETE", "/ibmmq/rest/v1/messaging/qmgr/other"+onQ, "").Want(404, "MQWB0009E")
	s.Do("DELETE", v3+"/queue/Q%00x/message", "").Want(404, "2085")
	s.Do("DELETE", v3+"/queue/q/message", "").Want(404, "2085")
	s.Do("DELETE", v3+"/queue/SYSTEM.DEFAULT.MODEL.QUEUE/message", "").Want(400, "2057")
	s.Do("POST", v3+"/queue/SYSTEM.DEFAULT.MODEL.QUEUE/message", "x").Want(400, "2057")
	s.Do("POST", v3+"/queue/FULL/message", "x").Want(503, "2053")
	s.Do("POST", v3+"/queue/SHUT/message", "xx").Want(400, "2030")
	s.Do("GET", v3+"/queue/SHUT/messagelist", "").Want(200, `"messages":[]`)
	s.Await(oneAtRest, "CURDEPTH(1)")
}

func TestEveryRouteChecksAuthority(t *testing.T) {
	t.Parallel()
	s := newSite(t, "DEFINE QLOCAL(HIDDEN)\nDEFINE TOPIC(T) TOPICSTR('hidden')\nSET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)")
	s.AddUser("app", "password")
	app := webtest.Basic("app", "password")
	for _, route := range []string{"POST " + v3 + onQ, "GET " + v3 + onQ, "DELETE " + v3 + onQ, "GET " + v3 + ofQ, "POST " + v3 + "/topic/t/message", "GET /metrics"} {
		method, path, _ := strings.Cut(route, " ")
		s.Do(method, path, "", "Authorization:").Want(401)
		s.Do(method, path, "", app).Want(403, "MQWB0103E")
	}
	for _, command := range []string{"DISPLAY QLOCAL(Q)", "EMCUE USERS"} {
		s.Do("POST", mqscPath, `{"type": "runCommand", "parameters": {"command": "`+command+`"}}`, app).Want(200, `"reasonCode":2035`)
	}
	s.MQSC("SET AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT,DSP)\nSET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(DSP)")
	s.Do("POST", v3+onQ, "x", app).Want(201)
	s.Do("DELETE", v3+onQ, "", app).Want(403)
	if text := s.Do("GET", "/metrics", "", app).Want(200, `queue="Q"`).Text; strings.Contains(strings.ToLower(text), "hidden") {
		t.Errorf("app sees:\n%s", text)
	}
	md, queue := mqi.NewMQMD(), openQ(s)
	_, err := queue.Get(md, mqi.NewMQGMO(), make([]byte, 1))
	if s.Check(err); md.UserIdentifier != "app" {
		t.Errorf("the message is from %q", md.UserIdentifier)
	}
}
