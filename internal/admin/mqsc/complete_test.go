package mqsc

import (
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
)

func displayOfSome(text, _ string) (names []string) {
	command, fault := Parse(text)
	if fault != nil {
		return nil
	}
	for _, o := range []*attr.Object{
		attr.New(attr.QLocal, "ORDERS"), attr.New(attr.QLocal, "Orders.In"), attr.New(attr.QLocal, "APP.A"), attr.New(attr.QLocal, "APP.b"),
		attr.New(attr.QAlias, "BILLS"), attr.New(attr.Topic, "NEWS"), attr.New(attr.Sub, "it's (mine)"), attr.New(attr.Sub, "it's (\x1b[2J"),
	} {
		if slices.Contains(command.Form.Kinds, o.Kind()) {
			names = append(names, o.Name())
		}
	}
	return names
}

func TestCompletion(t *testing.T) {
	for text, want := range map[string]string{
		"disp":                              "display ",
		"Defi":                              "Define ",
		"DEF QL":                            "QLOCAL(",
		"alter qmg":                         "qmgr ",
		"def ql(A) maxd":                    "maxdepth(",
		"def ql(A) maxdepth(1) maxd":        "",
		"def ql(A) curd":                    "",
		"dis ql(A) curd":                    "curdepth ",
		"def ql(A) descr('é (x') norep":     "noreplace ",
		"def ql(A) descr('maxd":             "",
		"def ql('A') defpsist(":             "no) |yes) ",
		"dis q(*) where(curd":               "curdepth ",
		"dis q(*) where(curdepth l":         "le |lt ",
		"DIS Q(*) WHERE(USAGE EQ X":         "XMITQ) ",
		"dis ql(ord":                        "orders) ",
		"dis ql(Ord":                        "'Orders.In') ",
		"dis ql(orders.":                    "'Orders.In') ",
		"dis ql(app":                        "'APP.A') |'APP.b') ",
		"dis ql('OR":                        "'ORDERS') ",
		"clear ql(b":                        "",
		"def qa(X) like(":                   "bills) ",
		"DEF QA(X) TARGQ(B":                 "BILLS) ",
		"def sub(x) topicobj(":              "news) ",
		"delete sub('it''s (":               "'it''s (mine)') ",
		"* a comment about the verb define": "",
		"nonsense ql(":                      "",
		"dis ql(a)":                         "",
		"(":                                 "",
	} {
		if _, got := Complete(text, displayOfSome); strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestEveryFormCanBeCompleted(t *testing.T) {
	for _, form := range admin.Forms {
		text := form.String()
		start, got := Complete(text, displayOfSome)
		if start != len(form.Verb)+1 || !slices.Contains(got, form.Object+"(") && !slices.Contains(got, form.Object+" ") {
			t.Errorf("%s: got %q at %d", text, got, start)
		}
	}
}
