package catalog

import (
	"encoding/hex"
	"testing"
)

func TestStoredMarksKeepTheirBytes(t *testing.T) {
	const stored = "0101020201020301140402d804"
	marks := Marks{Started: true, TriggerOff: true, Retries: Retries{Short: 10, Long: 300}}
	if got := hex.EncodeToString(marks.encode()); got != stored {
		t.Errorf("they are stored as %s, want %s", got, stored)
	}
	if got, err := decodeMarks(marks.encode().Int(99, 1)); got != marks || err != nil {
		t.Errorf("with a later release's field they read as %+v, %v", got, err)
	}
}
