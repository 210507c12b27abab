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
			if !ownNumbers {
				changed.numbers, ownNumbers = slices.Clone(o.numbers), true
			}
			changed.numbers[row.slot] = s.number
		default:
			if !ownTexts {
				changed.texts, ownTexts = slices.Clone(o.texts), true
			}
			changed.texts[row.slot] = row.Canonical(s).text
		}
	}
	return &changed
}

// As returns an object of another kind or name, with the stored attributes that both kinds have.
func (o *Object) As(kind Kind, name string) *Object {
	return New(kind, name).With(o.settings(func(row *Definition) bool { return row.Access != Live && row.Role != ObjectName })...)
}

// Writable returns the values that a command could have given the object.
func (o *Object) Writable() []Setting { return o.settings((*Definition).Writable) }

func (o *Object) settings(wanted func(*Definition) bool) []Setting {
	settings := make([]Setting, 0, len(o.layout.rows))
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
