package messages

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"
)

func TestRescueSavesWhatIsStillInThePipe(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = reader.Close(), writer.Close() }()
	source := lines{Reader: bufio.NewReader(reader), limit: 100}
	_, first := writer.WriteString("refused\nbuffered\nsp")
	_, read := source.next()
	_, second := writer.WriteString("lit\nwaiting\nunfinis")
	name, err := source.rescue(reader)
	saved, opened := os.ReadFile(name)
	if err = errors.Join(first, read, second, err, opened); err != nil || string(saved) != "refused\nbuffered\nsplit\nwaiting\n" {
		t.Errorf("saved %q (%v)", saved, err)
	}
}

func TestLinesKeepTheirBytesUpToTheLimit(t *testing.T) {
	source := lines{Reader: bufio.NewReaderSize(strings.NewReader("a\r\n\n"+strings.Repeat("x", 20)+"\n"+strings.Repeat("y", 21)), 16), limit: 20}
	for _, want := range []string{"a\r", "", strings.Repeat("x", 20)} {
		if line, err := source.next(); err != nil || string(line) != want {
			t.Fatalf("got %q (%v), want %q", line, err, want)
		}
	}
	if _, err := source.next(); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Errorf("a line over the limit gave %v", err)
	}
}
