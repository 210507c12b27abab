package link

import (
	"fmt"
	"sync"
)

var inProcess struct {
	sync.RWMutex
	engines map[string]Engine // the default queue manager is also under ""
}

// Register makes a queue manager in this process reachable by name, until unregister is called.
func Register(name string, engine Engine, isDefault bool) (unregister func(), err error) {
	inProcess.Lock()
	defer inProcess.Unlock()
	if inProcess.engines[name] != nil {
		return nil, fmt.Errorf("queue manager %s is already running in this process; stop it or choose another name", name)
	}
	if isDefault && inProcess.engines[""] != nil {
		return nil, fmt.Errorf("this process already has a default queue manager, so %s cannot be the default", name)
	}
	if inProcess.engines == nil {
		inProcess.engines = map[string]Engine{}
	}
	inProcess.engines[name] = engine
	if isDefault {
		inProcess.engines[""] = engine
	}
	return sync.OnceFunc(func() {
		inProcess.Lock()
		defer inProcess.Unlock()
		delete(inProcess.engines, name)
		if isDefault {
			delete(inProcess.engines, "")
		}
	}), nil
}

// Lookup returns the queue manager of that name in this process, or nil. An empty name means the default one.
func Lookup(name string) Engine {
	inProcess.RLock()
	defer inProcess.RUnlock()
	return inProcess.engines[name]
}
