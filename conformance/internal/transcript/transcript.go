// Package transcript saves what a queue manager answered, and compares two such records.
package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
)

const format = 1

// Transcript is one run. It holds no credentials, and generated values appear as names.
type Transcript struct {
	Format       int        `json:"format"`
	QueueManager string     `json:"queueManager"`
	Binding      string     `json:"binding"`
	Transport    string     `json:"transport,omitempty"` // local, tcp or tls
	Scenarios    []Scenario `json:"scenarios"`
}

// Scenario holds the steps that ran.
type Scenario struct {
	Name   string `json:"name"`
	Digest string `json:"digest"` // of the steps as written, to notice an edit since the recording
	Steps  []Step `json:"steps"`
}

// Step is one line and its answer.
type Step struct {
	Text string `json:"step"`
	Got  string `json:"got"`
}

// Save writes the transcript, and replaces an earlier one only once that has worked.
func (t Transcript) Save(path string) error {
	t.Format = format
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(t); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", text.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// Load reads what Save wrote.
func Load(path string) (Transcript, error) {
	var t Transcript
	text, err := os.ReadFile(path)
	if err != nil {
		return t, fmt.Errorf("%w; record a transcript with \"run -save\"", err)
	}
	if err := json.Unmarshal(text, &t); err != nil {
		return t, fmt.Errorf("%s is not a transcript (%w); record it again", path, err)
	}
	if t.Format != format {
		return t, fmt.Errorf("%s has format %d and this runner reads %d; record it again", path, t.Format, format)
	}
	return t, nil
}
