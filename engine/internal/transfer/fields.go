package transfer

import (
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Fields says where each field of a record goes: to an *int64, *int32, *bool, *string or *[]byte, or to a func(store.Field) error.
type Fields map[store.Tag]any

// Read skips the fields that are not wanted, so that a later release can add some.
func (wanted Fields) Read(data []byte) error {
	var refused error
	err := store.ReadFields(data, func(tag store.Tag, f store.Field) error {
		switch to := wanted[tag].(type) {
		case *int64:
			*to = f.Int()
		case *int32:
			*to = int32(f.Int())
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

// OneIf returns the field for a bool.
func OneIf(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
