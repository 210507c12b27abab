package errorlog

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const (
	// maxLine has room for a command that names the longest topic string.
	maxLine         = 32 << 10
	maxInsert       = 256
	maxRepeatedText = 512

	timeLayout = "2006-01-02T15:04:05.000Z"
)

// entry is one message. Lines are not wrapped, so that they can be searched and their commands copied.
type entry struct {
	id, text, explanation string
	action                []string
	inserts               []string
	numbers               []int
}

// printable keeps every part on its own line.
func (e entry) printable() entry {
	e.text, e.explanation = line(e.text, maxLine), line(e.explanation, maxLine)
	for i := range e.action {
		e.action[i] = line(e.action[i], maxLine)
	}
	for i := range e.inserts {
		e.inserts[i] = line(e.inserts[i], maxInsert)
	}
	return e
}

func (e entry) identity() identity {
	sum := sha256.Sum256([]byte(e.text + "\n" + e.explanation + "\n" + strings.Join(e.action, "\n")))
	return identity(sum[:])
}

// line writes what cannot be shown as Go's escapes. It looks at little more than it keeps.
func line(s string, limit int) string {
	return cut(text.Escape(s[:min(len(s), limit+utf8.UTFMax)], ""), limit)
}

func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "..."
}

// source is the process that writes the log.
type source struct {
	qmgr, user, program, host string
	pid                       int
}

func thisProcess(qmgr string) source {
	name := strconv.Itoa(os.Geteuid())
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	host, _ := os.Hostname()      // a blank will do
	program, _ := os.Executable() // likewise
	return source{qmgr, line(name, maxInsert), line(filepath.Base(program), maxInsert), line(host, maxInsert), os.Getpid()}
}

func (e entry) layOut(s source, now time.Time) string {
	var out strings.Builder
	const indent = "                    "
	fmt.Fprintf(&out, "%s - Process(%d.1) User(%s) Program(%s)\n", now.Format("01/02/06 15:04:05"), s.pid, s.user, s.program)
	fmt.Fprintf(&out, indent+"Host(%s) Installation(%s)\n", s.host, mq.InstallationName)
	fmt.Fprintf(&out, indent+"VRMF(%s) QMgr(%s)\n", mq.LevelName, s.qmgr)
	fmt.Fprintf(&out, indent+"Time(%s)\n", now.UTC().Format(timeLayout))
	for i, number := range e.numbers {
		fmt.Fprintf(&out, indent+"ArithInsert%d(%d)\n", i+1, number)
	}
	for i, insert := range e.inserts {
		fmt.Fprintf(&out, indent+"CommentInsert%d(%s)\n", i+1, insert)
	}
	fmt.Fprintf(&out, "\n%s: %s\n\nEXPLANATION:\n%s\nACTION:\n%s\n%s\n", e.id, e.text, e.explanation, strings.Join(e.action, "\n"), strings.Repeat("-", 79))
	return out.String()
}
