package console

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web/webtest"
	"github.com/emcue-mq/emcue/mqi"
)

const api = "/console/api/"

func start(t *testing.T, mqsc string) *webtest.Site {
	return webtest.New(t, web.Options{}, Register).Running(mqsc)
}

type page struct {
	Messages []summary
	More     bool
}

func browse(s *webtest.Site, queue string, skip int) (p page) {
	s.Helper()
	s.Check(json.Unmarshal([]byte(s.Do("GET", fmt.Sprint(api, "messages?queue=", queue, "&skip=", skip), "").Want(200).Text), &p))
	return p
}

func TestAssetsAreServedAndNameNoOtherHost(t *testing.T) {
	s := start(t, "")
	s.Do("GET", "/", "", "Authorization:").Want(200, "/console/assets/js/main.js")
	forbidden := regexp.MustCompile(`https?://[^"]*|innerHTML|outerHTML|insertAdjacentHTML`)
	s.Check(fs.WalkDir(assets, "assets", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".d.ts") {
			for _, found := range forbidden.FindAllString(s.Do("GET", "/console/"+name, "", "Authorization:").Want(200).Text, -1) {
				if found != "http://www.w3.org/2000/svg" {
					t.Errorf("%s has %s", name, found)
				}
			}
		}
		return err
	}))
}

func TestEachRouteHasTheUsersAuthority(t *testing.T) {
	s := start(t, `DEFINE QLOCAL(MINE)
		DEFINE QLOCAL(THEIRS)
		SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ann') AUTHADD(CONNECT)
		SET AUTHREC PROFILE(MINE) OBJTYPE(QUEUE) PRINCIPAL('ann') AUTHADD(DSP,PUT,BROWSE)`)
	s.AddUser("ann", "a long password")
	cookie, _, _ := strings.Cut(s.Do("POST", "/ibmmq/rest/v3/login", `{"username":"ann","password":"a long password"}`).Header.Get("Set-Cookie"), ";")
	ann := []string{"Authorization:", "Cookie: " + cookie}

	s.Do("GET", api+"queues", "", ann...).Want(200, `"administrator":false,"queues":[{"name":"MINE","maxDepth":5000}]`)
	s.Do("POST", api+"send", `{"to":"MINE"}`, ann...).Want(200)
	s.Do("GET", api+"messages?skip=0&queue=MINE", "", ann...).Want(200, `"token"`)
	s.Do("GET", api+"display?what=queue&name=MINE", "", ann...).Want(200, `{"keyword":"CURDEPTH","value":"1"}`)
	s.Do("POST", api+"mqsc", `{"script":"CLEAR QLOCAL(MINE)"}`, ann...).Want(200, `"failed":true`, "AMQ8135E")

	token := "&token=" + strings.Repeat("0", 32)
	for path, body := range map[string]string{
		"topics": "", "topic?topic=a": "", "subscriptions": "", "refusals": "", "forecast?user=ann&action=put&target=MINE": "",
		"display?what=queue&name=THEIRS": "", "display?what=handles&name=THEIRS": "", "display?what=connections&name=*": "",
		"messages?skip=0&queue=THEIRS": "", "message?queue=THEIRS" + token: "", "data?queue=THEIRS" + token: "",
		"send": `{"to":"THEIRS"}`, "listen": `{"topic":"a"}`,
	} {
		method := map[bool]string{true: "GET", false: "POST"}[body == ""]
		s.Do(method, api+path, body, ann...).Want(http.StatusForbidden, `"reasonCode":2035`)
		s.Do(method, api+path, body, "Authorization:").Want(http.StatusUnauthorized)
	}
}

func TestBrowsingPagesAndRemovesNothing(t *testing.T) {
	s := start(t, "DEFINE QLOCAL(Q)")
	for i := range pageLength + 2 {
		s.Do("POST", api+"send", fmt.Sprintf(`{"to":"Q","body":"m%d"}`, i)).Want(200)
	}
	first, second := browse(s, "Q", 0), browse(s, "Q", pageLength)
	if len(first.Messages) != pageLength || !first.More || len(second.Messages) != 2 || second.More || second.Messages[1].Preview != "m101" {
		t.Fatalf("%d messages, and then %+v", len(first.Messages), second)
	}
	one := "?queue=Q&token=" + second.Messages[1].Token
	s.Do("GET", api+"message"+one, "").Want(200, `"text":"m101"`)
	s.MQSC("RESET QSTATS(Q)")
	s.Do("GET", api+"queues", "").Want(200, `{"name":"Q","depth":102,"maxDepth":5000,"puts":102}`)
	s.MQSC("CLEAR QLOCAL(Q)")
	s.Do("GET", api+"message"+one, "").Want(404, "no longer")
}

func TestTheFormSetsTheDescriptor(t *testing.T) {
	s := start(t, "DEFINE QLOCAL(Q)")
	body := strings.Repeat("é", detailBytes)
	s.Do("POST", api+"send", `{"to":"Q","persistent":true,"priority":7,"correlId":"order-1","replyTo":"R","properties":[["colour","red"]],"body":"`+body+`"}`).Want(200)
	one := "?queue=Q&token=" + browse(s, "Q", 0).Messages[0].Token
	s.Do("GET", api+"message"+one, "").Want(200, "MQPER_PERSISTENT", `"Priority","value":"7"`, `"meaning":"order-1"`, "MQMT_REQUEST",
		`{"name":"colour","value":"red"`, fmt.Sprintf(`"length":%d,"shown":%d`, len(body), maxShownBody))
	if got := s.Do("GET", api+"data"+one, "").Want(200); got.Text != body || got.Header.Get("Content-Type") != "application/octet-stream" {
		t.Errorf("the download has %d bytes of %s", len(got.Text), got.Header.Get("Content-Type"))
	}
}

func TestDeadLettersAndEventsAreSummarized(t *testing.T) {
	s := start(t, `DEFINE QLOCAL(DEAD)
		DEFINE QLOCAL(FULL) MAXDEPTH(0)
		DEFINE SUB(S) TOPICSTR('t') DEST(FULL)
		ALTER QMGR DEADQ(DEAD) LOCALEV(ENABLED)`)
	s.Do("POST", api+"send", `{"publish":true,"to":"t","body":"lost"}`).Want(200)
	s.Do("POST", api+"send", `{"to":"NONE"}`).Want(404, "2085")
	if m := browse(s, "DEAD", 0).Messages[0]; m.Note != "MQRC_Q_FULL" || m.Preview != "lost" {
		t.Errorf("the dead letter is %+v", m)
	}
	events := browse(s, "SYSTEM.ADMIN.QMGR.EVENT", 0).Messages
	if len(events) == 0 || events[len(events)-1].Preview != "MQCMD_Q_MGR_EVENT MQRC_UNKNOWN_OBJECT_NAME" {
		t.Errorf("the events are %+v", events)
	}
}

func TestANodeNamesTheSourceOfEachAttribute(t *testing.T) {
	s := start(t, "DEFINE TOPIC(A) TOPICSTR('a') DEFPRTY(4)\nDEFINE TOPIC(B) TOPICSTR('a/b') PUB(ENABLED)")
	s.Do("POST", api+"send", `{"publish":true,"retain":true,"to":"a/b/it's (c)","body":"kept"}`).Want(200, `"unheard":true`)
	s.MQSC("DEFINE SUB(S) TOPICSTR('a/#') DESTCLAS(MANAGED)")
	s.Do("GET", api+"topic?topic="+url.QueryEscape("a/b/it's (c)"), "").Want(200, `"object":"B"`, `"topic":"a/#"`, `"text":"kept"`,
		`{"keyword":"DEFPRTY","value":"4","from":"A"}`, `{"keyword":"PUB","value":"ENABLED","from":"B"}`, `{"keyword":"CLUSTER","value":""}`)
}

func TestListeningEndsWithItsRequest(t *testing.T) {
	s := start(t, "")
	response, err := s.Client.Do(s.Request("POST", api+"listen", `{"topic":"a/#"}`))
	s.Check(err)
	lines := bufio.NewScanner(response.Body)
	lines.Scan()
	s.Do("POST", api+"send", `{"publish":true,"to":"a/b","body":"hello","properties":[["long","`+strings.Repeat("x", summaryBytes)+`"]]}`).Want(200, `"unheard":false`)
	var line heard
	for line.Summary == nil && lines.Scan() {
		s.Check(json.Unmarshal(lines.Bytes(), &line))
	}
	if line.Summary == nil || line.Topic != "a/b" || line.Summary.Preview != "hello" || len(line.Message.Problems) != 1 {
		t.Errorf("heard %.500s", lines.Text())
	}
	s.Check(response.Body.Close())
	s.Await("DISPLAY PUBSUB SUBCOUNT", "SUBCOUNT(1)") // the queue manager's own
}

func TestBadInputIsNamed(t *testing.T) {
	s := start(t, "DEFINE QLOCAL(Q) DESCR('x) MAXDEPTH(1')")
	for body, want := range map[string]string{
		`{"to":"a b"}`:                                            "cannot be a queue's name",
		`{"to":"Q","replyTo":"a b"}`:                              "cannot be a queue's name",
		`{"to":"Q","expirySeconds":0}`:                            "The expiry must be",
		`{"to":"Q","priority":-7}`:                                "MQRC_PRIORITY_ERROR",
		`{"to":"Q","properties":[["a b","c"]]}`:                   "MQRC_PROPERTY_NAME_ERROR",
		`{"to":"Q","correlId":"` + strings.Repeat("x", 25) + `"}`: "CorrelId is too long",
	} {
		s.Do("POST", api+"send", body).Want(400, want)
	}
	for path, want := range map[string]string{
		"messages?queue=Q&skip=100001": "0 to 100000", "message?queue=Q&token=1": "32 hexadecimal", "display?what=x": "displays no",
		"forecast?action=put)+USER(x": "must be sub, pub", "topic?topic=" + strings.Repeat("x", 20_000): "AMQ",
	} {
		s.Do("GET", api+path, "").Want(400, want)
	}
	s.Do("GET", api+"display?what=queue&name="+url.QueryEscape("Q') ALL *"), "").Want(400, "a name that cannot exist")
	for _, absent := range []string{
		"queue&name=ABSENT", "handles&name=Q", "subscription&name=" + strings.Repeat("01", 24), "delivery&name=" + strings.Repeat("01", 24),
		"connection&name=" + strings.Repeat("01", 8),
	} {
		s.Do("GET", api+"display?what="+absent, "").Want(200, `"objects":[]`)
	}
	s.Do("GET", api+"display?what=queue&name=Q", "").Want(200, `"value":"x) MAXDEPTH(1"`, `{"keyword":"CURDEPTH","value":"0"}`, `"value":"4194304"`)
}

func TestScriptsStopWhenAskedAndAreCutShort(t *testing.T) {
	s := start(t, "")
	s.Do("POST", api+"mqsc", `{"script":"NONSENSE\nDEFINE QLOCAL(A)","stopOnFailure":true}`).Want(200, `"failed":true`)
	s.Do("POST", api+"mqsc", `{"script":"NONSENSE\nDEFINE +\n QLOCAL(A)"}`).Want(200, `"command":"DEFINE QLOCAL(A)","failed":false`)
	if got := s.Do("POST", api+"mqsc", `{"script":"`+strings.Repeat(`DISPLAY QUEUE(*) ALL\n`, 40)+`"}`).Want(200, `"omitted"`); len(got.Text) > 2*maxResponseBytes {
		t.Errorf("the answer has %d bytes", len(got.Text))
	}
}

// The page browses a queue again only when its entry changes.
func TestACommitChangesTheQueuesEntry(t *testing.T) {
	s := start(t, "DEFINE QLOCAL(Q)")
	qmgr, err := mqi.Conn(s.QMgr.Name())
	s.Check(err)
	defer func() { s.Check(qmgr.Disc()) }()
	od, pmo := mqi.NewMQOD(), mqi.NewMQPMO()
	od.ObjectName, pmo.Options = "Q", mqi.MQPMO_SYNCPOINT
	s.Check(qmgr.Put1(od, mqi.NewMQMD(), pmo, []byte("late")))
	s.Do("GET", api+"queues", "").Want(200, `{"name":"Q","depth":1,"maxDepth":5000,"uncommitted":1,"puts":1}`)
	s.Check(qmgr.Cmit())
	s.Do("GET", api+"queues", "").Want(200, `{"name":"Q","depth":1,"maxDepth":5000,"puts":1}`)
}
