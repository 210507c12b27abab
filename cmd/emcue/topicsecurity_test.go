//go:build root

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// These are the two cases of the post "Resolving subscription authorisation failures", with the C samples as a second user.

const postsObjects = otherUserConnects + `ALTER QMGR AUTHOREV(ENABLED)
DEFINE TOPIC(A) TOPICSTR('/A')
DEFINE TOPIC(A.B) TOPICSTR('/A/B')
DEFINE TOPIC(A.B.C.D) TOPICSTR('/A/B/C/D')
`

// otherUserSamples copies the C samples to where the other user can run them, and returns a way to do so.
func (s *site) otherUserSamples() func(name, topic string) *exec.Cmd {
	built, copied := testkit.Prefix(s), filepath.Dir(string(s.root))
	testkit.Run(s, s.program("/bin/sh", "-c", `cp -R "$0/lib64" "$0/samp" "$1" && chmod -R a+rX "$1/lib64" "$1/samp"`, built, copied), 0)
	return func(name, topic string) *exec.Cmd {
		return asOtherUser(testkit.WithInput("hello\n", s.program(filepath.Join(copied, "samp/bin", name), topic, "QM1")))
	}
}

// inEachForm runs a test with each way to apply the fix for a question: from --fix, and by pasting the lines for a shell.
func inEachForm(t *testing.T, test func(s *site, applyFix func(question ...string))) {
	why := func(s *site, question ...string) string {
		return testkit.Run(s, s.command("emcue", append([]string{"why", "--user", otherUser}, question...)...), 1)
	}
	t.Run("MQSC", func(t *testing.T) {
		s := newSharedSite(t, 0o022)
		test(s, func(question ...string) { s.runmqsc(why(s, append(question, "--fix")...)) })
	})
	t.Run("shell", func(t *testing.T) {
		s := newSharedSite(t, 0o022)
		test(s, func(question ...string) {
			_, rest, _ := strings.Cut(why(s, question...), "in a shell:\n")
			script, _, _ := strings.Cut(rest, "  or in MQSC:")
			testkit.Run(s, s.program("/bin/sh", "-ec", script), 0)
		})
	})
}

func (s *site) subscribed(command *exec.Cmd) *process {
	s.Helper()
	subscriber := s.start(command)
	subscriber.wantLine("Sample AMQSSUBA start")
	subscriber.wantLine("Calling MQGET")
	return subscriber
}

func TestAStructuredTopicIsRefusedAfterEveryObjectAboveIt(t *testing.T) { // AUT-001, AUT-002
	const topic = "/A/B/C/D/CC"
	inEachForm(t, func(s *site, applyFix func(...string)) {
		sample := s.otherUserSamples()
		s.runmqsc(postsObjects)
		testkit.Run(s, sample("amqssub", topic), 0, "MQSUB ended with reason code 2035")
		testkit.Run(s, sample("amqspub", topic), 0, "MQOPEN ended with reason code 2035")

		events := testkit.Run(s, s.command("emcue", "amqsevt", "-m", "QM1", "-q", "SYSTEM.ADMIN.QMGR.EVENT", "-w", "1"), 0, "Sub Not Authorized", "Open Not Authorized")
		walk := regexp.MustCompile(`Admin Topic Names *: A\.B\.C\.D\s+: A\.B\s+: A\s+: SYSTEM\.BASE\.TOPIC\n`)
		if len(walk.FindAllString(events, -1)) != 2 {
			s.Errorf("both events should list the four objects:\n%s", events)
		}
		log := testkit.Value(os.ReadFile(s.qm1().ErrorLog()))(s)
		message := "AMQ8009W: Entity '" + otherUser + "' has insufficient authority to access topic string '" + topic + "'."
		if strings.Count(strings.Join(strings.Fields(string(log)), " "), message) != 2 {
			s.Errorf("the log should have %q twice:\n%s", message, log)
		}
		testkit.Run(s, s.command("emcue", "why"), 0, "(amqssub, process", "(amqspub, process", "✗ A.B.C.D ", "✗ SYSTEM.BASE.TOPIC ")

		applyFix("--sub", topic)
		subscriber := s.subscribed(sample("amqssub", topic))
		testkit.Run(s, s.command("emcue", "topics", topic), 0, "subscriber ("+otherUser+", amqssub)")
		testkit.Run(s, s.command("emcue", "subs"), 0, otherUser+"  amqssub  generated")
		testkit.Run(s, sample("amqspub", topic), 0, "reason code 2035")
		applyFix("--pub", topic)
		testkit.Run(s, sample("amqspub", topic), 0)
		subscriber.wantLine("hello")
		testkit.Run(s, sample("amqssub", "/A/B/C/D"), 0, "reason code 2035")
	})
}

func TestAGrantNamedAfterATopicStringIsPointedOut(t *testing.T) { // AUT-007, OAM-016
	inEachForm(t, func(s *site, applyFix func(...string)) {
		sample := s.otherUserSamples()
		s.runmqsc(postsObjects)
		s.run("setmqaut", "-m", "QM1", "-t", "topic", "-n", "myTopic", "-p", otherUser, "+sub")
		testkit.Run(s, sample("amqssub", "myTopic"), 0, "MQSUB ended with reason code 2035")
		explanation := strings.Join(strings.Fields(s.run("emcue", "why")), " ")
		if !strings.Contains(explanation, "names the topic object myTopic, which does not exist") {
			s.Errorf("emcue why said: %s", explanation)
		}
		applyFix("--sub", "myTopic")
		s.subscribed(sample("amqssub", "myTopic"))
		testkit.Run(s, s.command("emcue", "audit"), 0, "no grant on a missing object")
	})
}
