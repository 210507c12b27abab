package record

// Find returns the content of a record's field, which is nil if it is absent.
func Find(record []byte, wanted Tag) (found Field, err error) {
	err = Read(record, func(tag Tag, f Field) error {
		if tag == wanted {
			found = f
		}
		return nil
	})
	return found, err
}

// Replace returns a copy of a record with other content in one field. It keeps fields that this release does not know.
func Replace(record []byte, replaced Tag, content []byte) (changed Builder, err error) {
	err = Read(record, func(tag Tag, f Field) error {
		if tag == replaced {
			f = content
		}
		changed = changed.Bytes(tag, f)
		return nil
	})
	return changed, err
}
