// Package backup copies a store to a stream and back, and checks such a stream. It sees a store only through
// the contract, so a backup of one back end restores to any other.
package backup

import (
	"errors"
	"io"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/attr"
)

// Write writes a backup of the snapshot that take returns. A failure is also written, for whoever reads the stream.
func Write(to io.Writer, take func() (store.Snapshot, error)) error {
	w := backupfile.NewWriter(to)
	snapshot, err := take()
	if err == nil {
		err = copySnapshot(w, snapshot)
		if closeErr := snapshot.Close(); err == nil {
			err = closeErr
		}
	}
	if err == nil {
		return w.End()
	}
	_ = w.Fail(err, errors.Is(err, store.ErrDamaged)) // a stream without an end is refused anyway
	return err
}

func copySnapshot(w *backupfile.Writer, snapshot store.Snapshot) (err error) {
	header := backupfile.Header{StoreFormat: store.FormatVersion, Taken: time.Now()}
	if header.QMgr, err = qmgrName(snapshot); err != nil {
		return err
	}
	if header.Size, err = snapshot.Size(); err != nil {
		return err
	}
	tables, err := snapshot.Tables()
	if err != nil {
		return err
	}
	if err := w.Header(header); err != nil {
		return err
	}
	for _, table := range tables {
		if err := snapshot.Load(table, func(key, value []byte) error {
			return w.Item(backupfile.Item{Table: byte(table), Key: key, Data: value})
		}); err != nil {
			return err
		}
	}
	return snapshot.Bodies(func(body store.Body) error {
		return w.Item(backupfile.Item{IsBody: true, ID: body.ID, Data: body.Data})
	})
}

// qmgrName is "" if the queue manager's definition is lost, which Check reports.
func qmgrName(snapshot store.Snapshot) (name string, err error) {
	err = snapshot.Load(store.Objects, func(_, value []byte) error {
		if definition := definitionIn(value, catalog.DefinitionTag); definition != nil && definition.Kind() == attr.QMgr {
			name = definition.Name()
			return io.EOF
		}
		return nil
	})
	if name != "" {
		return name, nil
	}
	return "", err
}

// definitionIn is nil for a damaged record. The package that owns the record says how it is damaged.
func definitionIn(value []byte, tag store.Tag) *attr.Object {
	encoded, err := store.FindField(value, tag)
	if err != nil {
		return nil
	}
	definition, _ := attr.Decode(encoded)
	return definition
}
