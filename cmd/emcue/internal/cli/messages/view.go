package messages

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// view is how messages are printed.
type view struct {
	json, full, list, lines, raw, convert bool
	// terminal is about the output, and single says that only one message was asked for.
	terminal, single, namesTopic bool
}

func (v *view) addFlags(command *cobra.Command) {
	set := command.Flags()
	set.BoolVar(&v.json, "json", false, "print a line of JSON for each message, with its descriptor and properties")
	set.BoolVar(&v.full, "full", false, "decode the descriptor, properties and headers for reading")
	set.BoolVarP(&v.lines, "lines", "l", false, "print the data, and always a line feed after it")
	set.BoolVar(&v.raw, "raw", false, "print the data, and never a line feed after it")
	set.BoolVar(&v.convert, "convert", false, "convert text to UTF-8, and numbers in headers to this machine's order")
	command.MarkFlagsMutuallyExclusive("json", "full", "lines", "raw")
}

// prepare converts a message if that was asked for, or if a person is to read its text.
func (v *view) prepare(m *message) mq.Result {
	forPerson := v.terminal && !v.json && !v.full && !v.list && mq.IsFormat(&m.md.Format, mq.MQFMT_STRING)
	if !v.convert && !forPerson {
		return mq.OK
	}
	out, warning := convert.Message(header.Of(&m.md), m.data, convert.Target{CCSID: charset.UTF8, Encoding: mq.MQENC_NATIVE})
	out.Apply(&m.md)
	m.data, m.length = out.Data, len(out.Data)
	return warning
}

func (v *view) print(w io.Writer, number int, m *message) error {
	switch {
	case v.json:
		return writeRecord(w, m)
	case v.full:
		return printFull(w, number, m)
	case v.list:
		return printSummary(w, number, m)
	case v.terminal:
		return v.printForTerminal(w, m)
	}
	_, err := w.Write(m.data)
	if err == nil && (v.lines || !v.raw && !v.single) {
		_, err = io.WriteString(w, "\n")
	}
	return err
}

func (v *view) printForTerminal(w io.Writer, m *message) error {
	lead, newline, data := "", "\n", m.data
	if v.namesTopic && !v.lines && !v.raw {
		// Later lines are indented, so that a publisher cannot make them look like another topic's.
		lead, newline = "["+tool.Plain(m.topic())+"] ", "\n  "
		if m.retained() {
			lead = "[" + tool.Plain(m.topic()) + ", retained] "
		}
	}
	if n := len(data); n > 0 && data[n-1] == '\n' {
		data = data[:n-1]
	}
	return printEscaped(w, lead, data, newline)
}

func printEscaped(w io.Writer, lead string, data []byte, newline string) error {
	_, err := io.WriteString(w, lead)
	if err == nil {
		err = text.WriteLines(w, data, newline)
	}
	if err == nil {
		_, err = io.WriteString(w, "\n")
	}
	return err
}

func decode(m *message, bodyLimit int) describe.Message {
	return describe.Decode(describe.Input{MD: m.md, Properties: m.properties, Data: m.data, Length: m.length, BodyLimit: bodyLimit})
}

// printSummary has columns of a fixed width, so that a deep queue's first lines come at once.
func printSummary(w io.Writer, number int, m *message) error {
	const (
		row       = "%5v  %-19s  %9v  %3v  %-10s  %-8s  %s\n"
		dataShown = 48
	)
	var lines string
	if number == 1 {
		lines = fmt.Sprintf(row, "#", "PUT (UTC)", "BYTES", "PRI", "PERSISTENT", "FORMAT", "DATA")
	}
	start, persistent := "(PCF)", "no"
	if body := decode(m, dataShown).Body; body != nil {
		start = text.Line(body.Text)
		if body.Hex != "" {
			start, body.Shown = "0x"+body.Hex[:min(len(body.Hex), dataShown)], min(body.Shown, dataShown/2)
		}
		if body.Shown < body.Length {
			start += "..."
		}
	}
	if m.md.Persistence == mq.MQPER_PERSISTENT {
		persistent = "yes"
	}
	format := cmp.Or(text.Line(mq.Trim(m.md.Format[:])), "-")
	lines += fmt.Sprintf(row, number, timeText(stamped(m.md.PutDate, m.md.PutTime)), m.length, m.md.Priority, persistent, format, start)
	_, err := io.WriteString(w, lines)
	return err
}

// stamped returns the zero time for fields that hold none.
func stamped(date, clock [8]byte) time.Time {
	t, _ := time.Parse("20060102150405.00", string(date[:])+string(clock[:6])+"."+string(clock[6:]))
	return t
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(time.DateTime)
}

func printFull(w io.Writer, number int, m *message) error {
	var head strings.Builder
	if number > 1 {
		head.WriteString("\n")
	}
	fmt.Fprintf(&head, "Message %d\n", number)
	decoded := decode(m, 0)
	for _, section := range decoded.Sections {
		title := section.Title
		if section.Name != title {
			title += " (" + section.Name + ")"
		}
		head.WriteString("  " + title + "\n" + tool.Table("    ", fieldRows(nil, "", section.Fields)))
	}
	for _, problem := range decoded.Problems {
		head.WriteString("  Problem: " + text.Line(problem) + "\n")
	}
	body := decoded.Body
	if body != nil {
		fmt.Fprintf(&head, "  Data (%s)\n", tool.Counted(body.Length, "byte"))
	}
	_, err := io.WriteString(w, head.String())
	switch {
	case err != nil || body == nil || body.Length == 0:
		return err
	case body.Hex == "":
		return printEscaped(w, "    ", []byte(strings.TrimSuffix(body.Text, "\n")), "\n    ")
	}
	return printDump(w, m.data[len(m.data)-body.Length:])
}

func fieldRows(rows [][]string, indent string, fields []describe.Field) [][]string {
	for _, f := range fields {
		value := text.Line(f.Value)
		if f.Meaning != "" {
			value = strings.TrimLeft(value+"  ("+text.Line(f.Meaning)+")", " ")
		}
		rows = fieldRows(append(rows, []string{indent + text.Line(f.Name), value}), indent+"  ", f.Members)
	}
	return rows
}

func printDump(w io.Writer, data []byte) error {
	const width = 16
	for at := 0; at < len(data); at += width {
		row := data[at:min(at+width, len(data))]
		text := []byte(strings.Repeat(".", len(row)))
		for i, b := range row {
			if b >= ' ' && b <= '~' {
				text[i] = b
			}
		}
		if _, err := fmt.Fprintf(w, "    %08X  % -*X  %s\n", at, 3*width-1, row, text); err != nil {
			return err
		}
	}
	return nil
}
