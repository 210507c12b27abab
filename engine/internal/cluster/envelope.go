package cluster

import (
	"errors"
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Everything that members exchange is a version byte and then a record, and is kept for ever. A reader skips the fields that it does not know,
// so a later release adds fields freely. It may send a higher version, or a new kind of message, only to a member whose card says that it reads it.
const protocolVersion = 1

func envelope(capacity int) store.Builder {
	return append(make(store.Builder, 0, capacity), protocolVersion)
}

// fields says where each field of a record goes: to an *int64, *bool, *string or *[]byte, or to a func(store.Field) error.
type fields map[store.Tag]any

func (wanted fields) read(data []byte) error {
	var refused error
	err := store.ReadFields(data, func(tag store.Tag, f store.Field) error {
		switch to := wanted[tag].(type) {
		case *int64:
			*to = f.Int()
		case *bool:
			*to = f.Int() != 0
		case *string:
			*to = string(f)
		case *[]byte:
			*to = f
		case func(store.Field) error:
			refused = to(f)
		}
		return refused
	})
	if err != nil && refused == nil {
		return errors.New("it is cut short")
	}
	return err
}

func (wanted fields) open(data []byte) error {
	switch {
	case len(data) == 0:
		return errors.New("it is empty")
	case data[0] != protocolVersion:
		return fmt.Errorf("it has version %d, and this release reads version %d", data[0], protocolVersion)
	}
	return wanted.read(data[1:])
}

func oneIf(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
