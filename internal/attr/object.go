package attr

import (
	"slices"
	"time"
)

// Object is the attributes of one object. It never changes, so it is shared without locks.
type Object struct {
	kind    Kind
	layout  *layout
	numbers []int32
	texts   []string
}

// New returns an object with the table's defaults.
func New(kind Kind, name string) *Object {
	l := layouts[kind]
	return l.defaults.With(Text(l.nameRow.ID, name))
}

// Kind returns the object's type.
func (o *Object) Kind() Kind { return o.kind }

// Name returns the object's name.
func (o *Object) Name() string { return o.texts[o.layout.nameRow.slot] }

// TextLength returns the bytes of all the object's texts.
func (o *Object) TextLength() (length int) {
	for _, text := range o.texts {
		length += len(text)
	}
	return length
}

// Has reports whether objects of this kind have the attribute.
func (o *Object) Has(id int32) bool { return o.layout.find(id) != nil }

// Int returns an integer attribute, or 0 if the object has none with this id.
func (o *Object) Int(id int32) int32 {
	if row := o.layout.find(id); row != nil && row.Type == Integer {
		return o.numbers[row.slot]
	}
	return 0
}

// Text returns a string attribute without padding, or "" if the object has none with this id.
func (o *Object) Text(id int32) string {
	if row := o.layout.find(id); row != nil && row.Type != Integer {
		return o.texts[row.slot]
	}
	return ""
}

// Bytes returns a copy of a byte string attribute, at its full width.
func (o *Object) Bytes(id int32) []byte { return []byte(o.Text(id)) }

// Get returns an attribute of any type, or the zero Setting if the object has none with this id.
func (o *Object) Get(id int32) Setting {
	row := o.layout.find(id)
	if row == nil {
		return Setting{}
	}
	return Setting{ID: id, Type: row.Type, number: o.Int(id), text: o.Text(id)}
}

// With returns a copy with these values. It skips attributes that the kind lacks, and leaves ranges to Validate.
func (o *Object) With(settings ...Setting) *Object {
	changed := *o
	var ownNumbers, ownTexts bool
	for _, s := range settings {
		switch row := o.layout.find(s.ID); {
		case row == nil || row.Type != s.Type:
		case row.Type == Integer:
			changed.numbers, ownNumbers = withValue(changed.numbers, ownNumbers, row.slot, s.number)
		default:
			changed.texts, ownTexts = withValue(changed.texts, ownTexts, row.slot, row.Canonical(s).text)
		}
	}
	return &changed
}

// withValue sets one of the values. Unless they are the caller's own, they stay shared until one differs.
func withValue[T comparable](values []T, own bool, slot int, value T) (changed []T, nowOwn bool) {
	if values[slot] == value {
		return values, own
	}
	if !own {
		values = slices.Clone(values)
	}
	values[slot] = value
	return values, true
}

// As returns an object of another kind or name, with the stored attributes that both kinds have.
func (o *Object) As(kind Kind, name string) *Object {
	l := layouts[kind]
	settings := append(make([]Setting, 0, usualSettings), Text(l.nameRow.ID, name))
	return l.defaults.With(o.appendSettings(settings, func(row *Definition) bool { return row.Access != Live && row.Role != ObjectName })...)
}

// usualSettings is room, on the stack, for the attributes of a queue.
const usualSettings = 96

// Writable returns the values that a command could have given the object.
func (o *Object) Writable() []Setting { return o.settings((*Definition).Writable) }

func (o *Object) settings(wanted func(*Definition) bool) []Setting {
	return o.appendSettings(make([]Setting, 0, len(o.layout.rows)), wanted)
}

func (o *Object) appendSettings(settings []Setting, wanted func(*Definition) bool) []Setting {
	for _, row := range o.layout.rows {
		if wanted(row) {
			settings = append(settings, o.Get(row.ID))
		}
	}
	return settings
}

// Created returns a copy stamped as both created and altered now.
func (o *Object) Created(now time.Time) *Object { return o.stamped(now, CreationDate) }

// Altered returns a copy stamped as altered now.
func (o *Object) Altered(now time.Time) *Object { return o.stamped(now, AlterationDate) }

func (o *Object) stamped(now time.Time, from Role) *Object {
	stamps := make([]Setting, 0, 4)
	for _, row := range o.layout.rows {
		if row.Role >= from && row.Role <= AlterationTime {
			stamps = append(stamps, Text(row.ID, now.Format(row.timeStyle)))
		}
	}
	return o.With(stamps...)
}
