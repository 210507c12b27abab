package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// batchLength is about how many bytes of a restore share a sync.
const batchLength = 4 << 20

// Restore fills an empty store from a stream, which it checks as it goes. The queue manager gets the name, unless that is "".
// After an error the store is untouched, or no queue manager will start on it.
func Restore(into *store.Backend, name string, from io.Reader) (contents string, err error) {
	if name != "" && !mq.ValidName(name) {
		return "", fmt.Errorf("%q cannot name a queue manager", name)
	}
	r, err := open(from)
	if err != nil {
		return "", err
	}
	s, err := store.Open(into)
	if err != nil {
		return "", err
	}
	contents, err = fill(s, r, name)
	return contents, cmp.Or(err, s.Close())
}

func fill(s store.Store, r *backupfile.Reader, name string) (contents string, err error) {
	if err := checkEmpty(s); err != nil {
		return "", err
	}
	l := loader{renamer: renamer{to: name}, failure: make(chan error, 1)}
	l.journal = uow.NewJournal(s, l.fail)
	l.batch.Set(store.Objects, []byte(catalog.UnfinishedKey), []byte{})
	if contents, err = check(r, l.add); err != nil {
		return "", err
	}
	l.batch.Delete(store.Objects, []byte(catalog.UnfinishedKey))
	return contents, l.flush()
}

func checkEmpty(s store.Store) error {
	snapshot, err := s.Snapshot()
	if err != nil {
		return err
	}
	tables, err := snapshot.Tables()
	if err = cmp.Or(err, snapshot.Close()); err == nil && len(tables) > 0 {
		return errors.New("the store is not empty; delete what it holds, or restore into another")
	}
	return err
}

// loader gathers items into batches.
type loader struct {
	journal *uow.Journal
	failure chan error
	renamer renamer
	batch   store.Batch
	length  int
}

func (l *loader) add(item backupfile.Item) error {
	l.length += len(item.Key) + len(item.Data) + 64 // so that tiny items add up too
	full := l.length >= batchLength
	if !full { // the reader uses its buffer again, but a large body is never copied
		item.Key, item.Data = slices.Clone(item.Key), slices.Clone(item.Data)
	}
	if table := store.Table(item.Table); item.IsBody {
		l.batch.Bodies = append(l.batch.Bodies, store.Body{ID: item.ID, Data: item.Data})
	} else {
		l.batch.Set(table, item.Key, l.renamer.rewrite(table, item.Data))
	}
	if full {
		return l.flush()
	}
	return nil
}

func (l *loader) flush() error {
	result := l.journal.Restore(&l.batch)
	l.batch, l.length = store.Batch{}, 0
	if uow.Refused(result) {
		return errors.New("the disk has too little room for the backup and a running queue manager; free some space on it, or restore to a larger one")
	} else if result.Failed() {
		return <-l.failure
	}
	return nil
}

// fail keeps the store's first failure.
func (l *loader) fail(err error) {
	select {
	case l.failure <- err:
	default:
	}
}

// renamer changes the records in which a queue manager has written its own name. It leaves messages as they were put.
type renamer struct {
	// from is learnt from the objects, which come before the subscriptions.
	from, to string
}

func (r *renamer) rewrite(table store.Table, value []byte) []byte {
	switch {
	case r.to == "" || r.to == r.from:
	case table == store.Objects:
		if old := definitionIn(value, catalog.DefinitionTag); old != nil && old.Kind() == attr.QMgr {
			r.from = old.Name()
			if r.from != r.to {
				return withDefinition(value, catalog.DefinitionTag, r.renamed(old))
			}
		}
	case table == store.Subscriptions:
		if old := definitionIn(value, pubsub.DefinitionTag); old != nil && old.Kind() == attr.Sub {
			return withDefinition(value, pubsub.DefinitionTag, pubsub.Renamed(old, r.from, r.to))
		}
	}
	return value
}

// renamed gives a new QMID too, since the original may go on running. CERTLABL stays, because it names a certificate that exists.
func (r *renamer) renamed(old *attr.Object) *attr.Object {
	fresh := attr.SystemObjects(r.to, time.Now())[0]
	return old.With(fresh.Get(mq.MQCA_Q_MGR_NAME), fresh.Get(mq.MQCA_Q_MGR_IDENTIFIER))
}

func withDefinition(value []byte, tag store.Tag, definition *attr.Object) []byte {
	changed, _ := store.ReplaceField(value, tag, definition.Encode()) // definitionIn has read it
	return changed
}
