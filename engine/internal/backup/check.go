package backup

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
)

// maxFindings is how many problems, and how many notes, are named. The rest are counted.
const maxFindings = 100

// Check reads a whole stream and describes it. Damage gives an error that matches backupfile.ErrDamaged, with a line for each fault.
func Check(from io.Reader) (contents string, err error) {
	r, err := open(from)
	if err != nil {
		return "", err
	}
	return check(r, func(backupfile.Item) error { return nil })
}

func open(from io.Reader) (*backupfile.Reader, error) {
	r, err := backupfile.NewReader(from)
	if err == nil && r.Header.StoreFormat > store.FormatVersion {
		return nil, fmt.Errorf("the backup holds a store of format version %d and this release knows only those up to %d; use the newer emcue that made it",
			r.Header.StoreFormat, store.FormatVersion)
	}
	return r, err
}

// checker takes a store's records and then its bodies.
type checker struct {
	definitions
	messages
	problems, notes findings
	// foreign counts the records of tables that this release does not know.
	foreign int
}

// check also hands each item to use.
func check(r *backupfile.Reader, use func(backupfile.Item) error) (contents string, err error) {
	c := new(checker)
	recordsEnded := false
	for {
		item, err := r.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			return "", errors.Join(c.damage(), err)
		}
		if !recordsEnded && (err != nil || item.IsBody) {
			recordsEnded = true
			c.checkDefinitions()
			c.placeMessages()
		}
		if err != nil {
			c.endBodies()
			return c.describe(r.Header), c.damage()
		}
		c.add(item)
		if err := use(item); err != nil {
			return "", err
		}
	}
}

func (c *checker) add(item backupfile.Item) {
	switch table := store.Table(item.Table); {
	case item.IsBody:
		c.addBody(item.ID, len(item.Data))
	case table == store.Messages:
		c.addMessage(item.Key, item.Data)
	case table == store.Retained:
		c.addRetained(string(item.Key), item.Data)
	case definitionTables[table] != "":
		c.addDefinition(table, item.Key, item.Data)
	default:
		c.foreign++
	}
}

func (c *checker) damage() error {
	if c.problems.count == 0 {
		return nil
	}
	return backupfile.Damage(fmt.Sprintf("%v, in %s:%s", store.ErrDamaged, counted(c.problems.count, "place"), c.problems.text("  ")))
}

func (c *checker) describe(header backupfile.Header) string {
	if c.foreign > 0 {
		c.notes.add("%s in tables that only a newer release knows: carried along, but not checked", counted(c.foreign, "record"))
	}
	return fmt.Sprintf("%s, %s, %s and %s, as of %s%s",
		counted(len(c.records[store.Objects]), "object"), counted(len(c.records[store.Subscriptions]), "subscription"),
		counted(c.queued, "message"), counted(len(c.topics), "retained publication"),
		header.Taken.Format("2006-01-02 15:04:05 UTC"), c.notes.text("Note: "))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

type findings struct {
	count int
	named []string
}

func (f *findings) add(format string, args ...any) {
	f.count++
	if f.count <= maxFindings {
		text := strings.ReplaceAll(fmt.Sprintf(format, args...), store.ErrDamaged.Error()+": ", "")
		f.named = append(f.named, backupfile.Printable(text))
	}
}

// text starts a new line for each finding.
func (f *findings) text(prefix string) (text string) {
	for _, line := range f.named {
		text += "\n" + prefix + line
	}
	if f.count > maxFindings {
		text += fmt.Sprintf("\n%sand %d more", prefix, f.count-maxFindings)
	}
	return text
}
