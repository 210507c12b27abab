package home

import (
	"crypto/rand"
	"path/filepath"
)

// CreateAside makes a folder like the queue manager's, on the same disk, that nobody takes for a queue manager.
// It is inside the queue manager's own, if that exists.
func (q QMgr) CreateAside(purpose string) (QMgr, error) {
	name := purpose + "-" + rand.Text() // no queue manager's name holds a hyphen, so List passes over it
	if q.Exists() {
		aside := QMgr{q.Name, filepath.Join(q.Dir, name)}
		if err := makeOpenFolder(aside.Dir); err != nil {
			return aside, q.cannotCreate(err)
		}
		return aside, nil
	}
	aside := QMgr{q.Name, filepath.Join(filepath.Dir(q.Dir), name)}
	_, err := aside.Create()
	return aside, err
}
