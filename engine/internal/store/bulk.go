package store

// BulkReader is a Store that reads many records for less than ReadRecord would take, above all if their keys are in order.
type BulkReader interface {
	ReadRecords(table Table, keys [][]byte) ([][]byte, error)
}

// ReadRecords returns what ReadRecord would for each key.
func ReadRecords(s Store, table Table, keys [][]byte) (values [][]byte, err error) {
	if bulk, ok := s.(BulkReader); ok {
		return bulk.ReadRecords(table, keys)
	}
	values = make([][]byte, len(keys))
	for i, key := range keys {
		if values[i], err = s.ReadRecord(table, key); err != nil {
			return nil, err
		}
	}
	return values, nil
}
