package mqsc

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

func mustParse(t *testing.T, text string) *admin.Command {
	t.Helper()
	command, err := Parse(text)
	if err != nil {
		t.Fatalf("%s:\n%s", text, err.Response())
	}
	return command
}

func TestFoldingAndQuotingCMD002ADM025(t *testing.T) {
	got := mustParse(t, "def qa (ql.a),,descr ( 'it''s (a;) text' )\ttargq(b) put(disabled) like('x') Replace ; * done")
	want := []attr.Setting{attr.Text(mq.MQCA_Q_DESC, "it's (a;) text"), attr.Text(mq.MQCA_BASE_OBJECT_NAME, "B"), attr.Int(mq.MQIA_INHIBIT_PUT, 1)}
	if got.Form.String() != "DEFINE QALIAS" || got.Name != "QL.A" || !got.On("REPLACE") || got.Options["LIKE"].Text() != "x" || !slices.Equal(got.Settings, want) {
		t.Errorf("got %+v", got)
	}
}

func TestASyntaxErrorPointsAndSuggestsADM026(t *testing.T) {
	_, err := Parse("def ql(é) replace")
	if err == nil || !strings.HasPrefix(err.Response(), "AMQ8424E") {
		t.Errorf("a bad name gave %v", err)
	}
	_, err = Parse("def ql(a) descr('é') maxdeph(5) replace")
	const want = `AMQ8405I: Syntax error detected at or near end of command segment below:-
def ql(a) descr('é') maxdeph
                     ^^^^^^^
"MAXDEPH" is not a parameter of DEFINE QLOCAL. Did you mean MAXDEPTH?

AMQ8427I: Valid syntax for the MQSC command:

  DEFINE QLOCAL( name )
    ACCTQ `
	if err == nil || !strings.HasPrefix(err.Response(), want) {
		t.Errorf("got %+v", err)
	}
}

var faults = map[string]string{
	"\x1b[1mdis qmgr":                 "invisible character U+001B",
	"defnie ql(a)":                    "Did you mean DEFINE?",
	"def qlcoal(a)":                   "Did you mean QLOCAL?",
	"def":                             "needs a type of object",
	"def ql":                          "needs a name",
	"def ql(a*)":                      "A-Z a-z 0-9",
	"alter qmgr(a)":                   "takes no name",
	"delete sub":                      "needs a name",
	"def ql(‘a’)":                     "curly quote",
	"def ql(a) descr('b’)":            "curly quote",
	`def ql("a")`:                     "double quote",
	"def ql(a) descr('b)":             "quote is never closed",
	"def ql(a":                        "bracket is never closed",
	"def ql(a descr(b)":               "closing bracket is missing",
	"def ql(a) descr(two words)":      "needs quotes",
	"def ql(a) share noshare":         "SHARE is given twice",
	"def ql(a) share(yes)":            "takes no value",
	"def ql(a) maxdepth":              "needs a value",
	"def ql(a) defprty(10)":           "AMQ8425E",
	"def ql(a) maxdepth(99999999999)": "0 to 999999999",
	"def topic(a) defprty(-2)":        "0 to 9 or ASPARENT",
	"def ql(a) put(enable)":           "Did you mean ENABLED?",
	"def ql(a) curdepth(1)":           "displayed but not set",
	"def qa(a) maxdepth(1)":           "not a parameter of DEFINE QALIAS",
	"def sub(a) destcorl(xyz)":        "48 hexadecimal digits",
	"def ql(a); def ql(b)":            "semicolon",
	"dis q(*) maxdepth(1)":            "WHERE(MAXDEPTH EQ value)",
	"dis q(*) where(curdepth lk 1)":   "cannot be tested",
	"dis q(*) where(curdepth gt)":     "an operator and a value",
	"purge channel(a)":                "emcue does not support the command PURGE CHANNEL",
	"def topic(a) topicstr('" + strings.Repeat("x", 10241) + "')": "AMQ8413E", // ADM-004
}

func TestEachFaultNamesItsCause(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Response(), want) {
			t.Errorf("%.60s: want %q, got %+v", text, want, err)
		}
	}
}

func TestWhatIsDisplayedCanBeSet(t *testing.T) {
	for _, kind := range attr.Kinds() {
		verb := "ALTER " + kind.String() + "(A) "
		if kind == attr.QMgr {
			verb = "ALTER QMGR "
		}
		at := slices.IndexFunc(admin.Forms, func(f *admin.Form) bool { return f.Verb == "ALTER" && slices.Contains(f.Kinds, kind) })
		if at < 0 {
			continue // a status
		}
		if len(admin.Forms[at].Kinds) > 1 {
			verb += cell(kind.Selector(), kind.Selector().Default) + " "
		}
		for _, row := range kind.Attributes() {
			values := []attr.Setting{row.Default}
			for _, word := range row.Words {
				if row.Type == attr.Integer {
					values = append(values, attr.Int(row.ID, word.Value))
				}
			}
			for _, want := range values {
				if text := verb + cell(row, want); row.Writable() && !slices.Equal(mustParse(t, text).Settings, []attr.Setting{want}) {
					t.Errorf("%s does not give %v", text, want)
				}
			}
		}
	}
}

func TestGroupsNameRealAttributes(t *testing.T) {
	for _, form := range admin.Forms {
		for group, keywords := range form.Groups {
			command := form.String()
			if form.Name != nil {
				command += "(*)"
			}
			if got := mustParse(t, command+" "+group).Show; len(got) != len(keywords) {
				t.Errorf("%s %s shows %v", form, group, got)
			}
		}
	}
}

func TestDisplayLayoutCMD003ADM023(t *testing.T) {
	queue := attr.New(attr.QLocal, "A")
	for _, c := range []struct {
		command string
		object  *attr.Object
		want    []string
	}{
		{"dis ql(A) maxdepth descr trigger", queue, []string{
			"QUEUE(A)                                TYPE(QLOCAL)", "DESCR( )                                MAXDEPTH(5000)", "NOTRIGGER"}},
		{"dis q(*)", attr.New(attr.QAlias, strings.Repeat("A", 31)), []string{"QUEUE(" + strings.Repeat("A", 31) + ")", "TYPE(QALIAS)"}},
		{"dis q(*) where(share eq yes) target", queue, []string{"QUEUE(A)                                TYPE(QLOCAL)", "SHARE"}},
		{"dis topic(*) topicstr", attr.New(attr.Topic, "T").With(attr.Text(mq.MQCA_TOPIC_STRING, "a\n\x1bb")), []string{
			"TOPIC(T)                                TYPE(LOCAL)", "TOPICSTR(a..b)"}},
		{"dis qmgr keyrpwd", attr.New(attr.QMgr, "Q").With(attr.Text(mq.MQCA_SSL_KEY_REPO_PASSWORD, "secret")), []string{
			"QMNAME(Q)                               KEYRPWD(********)"}},
	} {
		command := mustParse(t, c.command)
		if got, want := Display(command, c.object), command.Form.Done+"\n   "+strings.Join(c.want, "\n   ")+"\n"; got != want {
			t.Errorf("%s: got\n%swant\n%s", c.command, got, want)
		}
	}
}

func TestWhere(t *testing.T) {
	queue := attr.New(attr.QLocal, "A").With(attr.Text(mq.MQCA_Q_DESC, "orders in"))
	for condition, want := range map[string]bool{
		"maxdepth eq 5000": true, "maxdepth ne 5000": false, "maxdepth lt 5000": false, "maxdepth le 5000": true,
		"maxdepth gt 4999": true, "maxdepth ge 5001": false, "put eq enabled": true, "trigger eq yes": false,
		"descr lk 'ord*'": true, "descr lk ord*": false, "descr nl 'ord*'": false, "descr eq 'orders in '": true,
		"initq eq ' '": true, "target eq ' '": false,
	} {
		if got := mustParse(t, "dis q(*) where("+condition+")").Where.Matches(queue); got != want {
			t.Errorf("%s: got %v", condition, got)
		}
	}
}

// checkAnyScript holds for any input: each command is either accepted with valid values, or explained in printable text.
func checkAnyScript(t *testing.T, script string) {
	_, err := RunScript(strings.NewReader(script), io.Discard, func(given string) (Outcome, string, error) {
		command, fault := Parse(given)
		if fault != nil {
			if line := strings.ReplaceAll(fault.Response(), "\n", " "); !strings.HasPrefix(line, "AMQ") || text.Mask(line) != line {
				t.Fatalf("%q gives %q", given, line)
			}
			return BadSyntax, "", nil
		}
		for _, setting := range command.Settings {
			if result := attr.Validate(command.Form.Kinds[0], setting); result.Failed() {
				t.Fatalf("%q was accepted, but %s", given, result.Why)
			}
		}
		return Done, "", nil
	}, ScriptOptions{})
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add(cleanScript)
	f.Fuzz(checkAnyScript)
}

func TestSeededDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	seeds := []string{cleanScript, "dis sub(*) where(destcorl eq x'01') summary", "alter qmgr suiteb(128_bit,192_bit) force", "def sub('s') topicstr('a/#') expiry(5)"}
	pieces := []string{"", "(", ")", "'", "''", ";", "+\n", "-\n", "*", " ", ",", "\x00", "\xff", "’", "9", "\r", "\x1b", "no"}
	for range 5000 {
		script := seeds[random.IntN(len(seeds))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(script) + 1)
			script = script[:at] + pieces[random.IntN(len(pieces))] + script[min(at+random.IntN(4), len(script)):]
		}
		checkAnyScript(t, script)
	}
}
