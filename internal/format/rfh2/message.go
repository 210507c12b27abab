package rfh2

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Message is a message's data, opened so that the properties in its MQRFH2 headers can be read, removed or added to.
// What is not changed keeps its bytes.
type Message struct {
	chain header.Chain
	// folders holds those of each header, or nil if it is not an MQRFH2.
	folders [][]Folder
	changed bool
	data    []byte
}

// Open splits data. If a header is damaged the result says so, and the message treats it and the rest as plain data.
func Open(d header.Description, data []byte) (*Message, mq.Result) {
	chain, result := header.Split(d, data)
	m := &Message{chain: chain, data: data, folders: make([][]Folder, len(chain.Headers))}
	offset := 0
	for i := range chain.Headers {
		h := &chain.Headers[i]
		if h.Is(mq.MQFMT_RF_HEADER_2) {
			var damage mq.Result
			m.folders[i], damage = Folders(h)
			if damage.Failed() {
				m.chain, m.folders = header.Chain{Headers: chain.Headers[:i], Description: h.Description, Rest: data[offset:]}, m.folders[:i]
				return m, damage
			}
		}
		offset += len(h.Bytes)
	}
	return m, result
}

// Content returns the description and data of what follows the headers.
func (m *Message) Content() (header.Description, []byte) { return m.chain.Description, m.chain.Rest }

// ForJMS reports whether the message or the list has a property that PROPCTL(COMPAT) must show.
func (m *Message) ForJMS(listed []mq.Property) bool {
	return ForJMS(listed) || slices.ContainsFunc(slices.Concat(m.folders...), func(f Folder) bool {
		return slices.Contains(jmsFolders, root(f.Text).Name)
	})
}

// ForJMS reports whether a list has a property that PROPCTL(COMPAT) must show.
func ForJMS(properties []mq.Property) bool {
	for i := range properties {
		if slices.Contains(jmsFolders, folderOf(&properties[i])) {
			return true
		}
	}
	return false
}

// FromJMS reports whether a list stands for the MQRFH2 of a JMS message, which always names the kind of its body.
func FromJMS(properties []mq.Property) bool {
	return slices.ContainsFunc(properties, func(p mq.Property) bool { return p.Name == "mcd.Msd" })
}

// Properties returns the properties in the headers. If a folder cannot be read, the result names it, and the others are returned.
func (m *Message) Properties() (properties []mq.Property, result mq.Result) {
	var reader folderReader
	for _, f := range slices.Concat(m.folders...) {
		if e := root(f.Text); holdsProperties(&e) {
			found, err := reader.read(f.Text)
			if err != nil {
				result = mq.Failf(mq.MQRC_RFH_FORMAT_ERROR, "folder %q of the MQRFH2: %v", e.Name, err)
			}
			properties = append(properties, found...)
		}
	}
	return properties, result
}

// Take removes the folders of properties whose names are chosen, and returns what they held.
// A header that loses its last folder goes too. A folder that cannot be read stays.
func (m *Message) Take(chosen func(folder string) bool) (properties []mq.Property) {
	var headers []header.Header
	var folders [][]Folder
	var reader folderReader
	for i, h := range m.chain.Headers {
		kept := slices.DeleteFunc(slices.Clone(m.folders[i]), func(f Folder) bool {
			if e := root(f.Text); !holdsProperties(&e) || !chosen(e.Name) {
				return false
			}
			found, err := reader.read(f.Text)
			properties = append(properties, found...)
			return err == nil
		})
		if len(kept) < len(m.folders[i]) {
			m.changed = true
			if len(kept) == 0 {
				continue
			}
			setFolders(&h, kept)
		}
		headers, folders = append(headers, h), append(folders, kept)
	}
	m.chain.Headers, m.folders = headers, folders
	return properties
}

// TakeAll is Take for every folder of properties.
func (m *Message) TakeAll() []mq.Property { return m.Take(func(string) bool { return true }) }

const javaEncoding = mq.MQENC_INTEGER_NORMAL | mq.MQENC_DECIMAL_NORMAL | mq.MQENC_FLOAT_IEEE_NORMAL

// leadingFormats are the headers that stay in front of a new MQRFH2.
var leadingFormats = []string{mq.MQFMT_XMIT_Q_HEADER, mq.MQFMT_MD_EXTENSION, mq.MQFMT_DIST_HEADER, mq.MQFMT_DEAD_LETTER_HEADER, mq.MQFMT_RF_HEADER_1}

// Add writes properties into the first MQRFH2, or a new one. They replace any of the same name.
func (m *Message) Add(properties []mq.Property) {
	if len(properties) == 0 {
		return
	}
	named := map[string]bool{}
	for i := range properties {
		named[elementOf(folderOf(&properties[i]))] = true
	}
	properties = mq.MergeProperties(m.Take(func(folder string) bool { return named[folder] }), properties...)
	at := 0
	for at < len(m.chain.Headers) && slices.ContainsFunc(leadingFormats, m.chain.Headers[at].Is) {
		at++
	}
	// JMS writes its header in the byte order of its numbers, and programs that read it without conversion rely on that.
	if FromJMS(properties) && !m.isRFH2(at) && m.chain.Encoding&mq.MQENC_INTEGER_MASK == mq.MQENC_INTEGER_NORMAL {
		m.insert(at, newHeader(javaEncoding))
	}
	m.edit(at, func(folders []Folder) []Folder { return append(folders, writeFolders(properties)...) })
}

// Bytes returns the data as it now is, and changes md to describe it.
func (m *Message) Bytes(md *mq.MD) []byte {
	if !m.changed {
		return m.data
	}
	d, data := m.chain.Join()
	d.Apply(md)
	return data
}

// isRFH2 reports whether there is an MQRFH2 at a place in the chain.
func (m *Message) isRFH2(at int) bool {
	return at < len(m.chain.Headers) && m.chain.Headers[at].Is(mq.MQFMT_RF_HEADER_2)
}

func (m *Message) insert(at int, h header.Header) {
	m.chain.Headers, m.folders = slices.Insert(m.chain.Headers, at, h), slices.Insert(m.folders, at, nil)
}

// edit changes the folders of the MQRFH2 at a place in the chain, or of a new one there.
func (m *Message) edit(at int, change func([]Folder) []Folder) {
	if !m.isRFH2(at) {
		m.insert(at, newHeader(mq.MQENC_NATIVE))
	}
	m.folders[at], m.changed = change(m.folders[at]), true
	setFolders(&m.chain.Headers[at], m.folders[at])
}

// TakeFolders removes the folders of one name from the MQRFH2 that starts the data, and returns their text.
// A header that loses its last folder goes too.
func (m *Message) TakeFolders(name string) (taken [][]byte) {
	if !m.isRFH2(0) {
		return nil
	}
	m.folders[0] = slices.DeleteFunc(m.folders[0], func(f Folder) bool {
		if root(f.Text).Name != name {
			return false
		}
		taken = append(taken, f.Text)
		return true
	})
	if taken == nil {
		return nil
	}
	m.changed = true
	if len(m.folders[0]) == 0 {
		m.chain.Headers, m.folders = m.chain.Headers[1:], m.folders[1:]
	} else {
		setFolders(&m.chain.Headers[0], m.folders[0])
	}
	return taken
}

// Lead makes a folder the first thing in the data, in the MQRFH2 that starts it or in a new one.
func (m *Message) Lead(folder []byte) {
	m.edit(0, func(folders []Folder) []Folder { return slices.Insert(folders, 0, Folder{Text: folder}) })
}
