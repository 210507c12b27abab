package cluster

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the form in which a topic, queue or channel stands on a card.

// travels reports whether other members are told of an attribute. Those of a status, such as attr.ClusterQueue, are all live.
func travels(kind attr.Kind, row *attr.Definition) bool {
	single := row.Type == attr.Integer || row.Type == attr.String
	return single && !row.Secret && (row.Access != attr.Live || kind.Class() == attr.ClassStatus)
}

// encodeObject writes each attribute that differs from the table's default, with its PCF id as the tag.
func encodeObject(d *attr.Object) (b store.Builder) {
	for _, row := range d.Kind().Attributes() {
		switch value := d.Get(row.ID); {
		case value == row.Default || !travels(d.Kind(), row):
		case row.Type != attr.Integer:
			b = b.Text(store.Tag(row.ID), value.Text())
		case value.Int() == 0: // Builder.Int would leave it out
			b = b.Bytes(store.Tag(row.ID), nil)
		default:
			b = b.Int(store.Tag(row.ID), int64(value.Int()))
		}
	}
	return b
}

// decodeObject skips the attributes and values that only a later release knows.
func decodeObject(kind attr.Kind, data []byte) (*attr.Object, error) {
	var settings []attr.Setting
	err := store.ReadFields(data, func(tag store.Tag, f store.Field) error {
		row := kind.Attribute(int32(tag))
		if row == nil || !travels(kind, row) {
			return nil
		}
		value := attr.Text(row.ID, string(f))
		if row.Type == attr.Integer {
			value = attr.Int(row.ID, int32(f.Int()))
		}
		if !row.Check(value).Failed() {
			settings = append(settings, value)
		}
		return nil
	})
	d := attr.New(kind, "").With(settings...)
	if err != nil || !mq.ValidName(d.Name()) {
		return d, fmt.Errorf("a %s is cut short, or %q is no name for it", kind, d.Name())
	}
	return d, nil
}
