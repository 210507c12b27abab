package powercut

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// harm is a file's new content, or nil to delete it.
type harm struct {
	name    string
	content []byte
}

func harmsTo(content []byte, places int, random *rand.Rand) []harm {
	harms := []harm{{"deleted", nil}}
	if len(content) == 0 {
		return harms
	}
	harms = append(harms, harm{"emptied", []byte{}})
	for range places {
		at, flipped, zeroed := random.IntN(len(content)), slices.Clone(content), slices.Clone(content)
		flipped[at] ^= 1 << random.IntN(8)
		clear(zeroed[at:min(at+512, len(zeroed))])
		harms = append(harms,
			harm{fmt.Sprint("with a bit flipped at ", at), flipped}, harm{fmt.Sprint("zeroed from ", at), zeroed}, harm{fmt.Sprint("cut to ", at), content[:at]})
	}
	return harms
}

func readFile(t *testing.T, disk vfs.FS, path string) []byte {
	file, err := disk.Open(path)
	testkit.Must(t, err)
	content, err := io.ReadAll(file)
	testkit.Must(t, errors.Join(err, file.Close()))
	return content
}

func replaceFile(t *testing.T, disk vfs.FS, path string, content []byte) {
	if content == nil {
		testkit.Must(t, disk.Remove(path))
		return
	}
	file, err := disk.Create(path, vfs.WriteCategoryUnspecified)
	testkit.Must(t, err)
	_, err = file.Write(slices.Clone(content)) // under the race detector, Pebble's disk spoils what it is given
	testkit.Must(t, errors.Join(err, file.Close()))
}

// checkDamageReport is for a queue manager that has failed, at its start or when a program read a message.
func checkDamageReport(o outcome) error {
	if err := o.checkCalls(); err != nil {
		return err
	}
	ended := errors.Join(o.start, o.stop)
	if !errors.Is(ended, store.ErrDamaged) || !strings.Contains(ended.Error(), storeDir) || !strings.Contains(ended.Error(), "backup") {
		return fmt.Errorf("the report must say that %s is damaged, and what to do: %w", storeDir, o.err())
	}
	return nil
}

func TestDamageIsReportedOrHarmless(t *testing.T) {
	random, places := rand.New(rand.NewPCG(*firstSeed, 0)), 2
	if *thorough {
		places = 60
	}
	whole, doubts := usedStore(t, random)
	names, err := whole.List(storeDir)
	testkit.Must(t, err)
	var harmless, atStart, whenRead int
	for _, name := range slices.Sorted(slices.Values(names)) {
		path := whole.PathJoin(storeDir, name)
		content := readFile(t, whole, path)
		for _, harm := range harmsTo(content, places, random) {
			disk := copyOf(whole)
			replaceFile(t, disk, path, harm.content)
			_, o := check(disk, doubts, nil)
			if o.err() == nil {
				harmless++
				continue
			}
			if err := checkDamageReport(o); err != nil {
				t.Errorf("%s %s: %v", name, harm.name, err)
			}
			if o.start == nil {
				whenRead++
				continue
			}
			atStart++
			// A refusal must do no more harm: with the file put back, everything is there.
			replaceFile(t, disk, path, content)
			if _, o := check(disk, doubts, nil); o.err() != nil {
				t.Errorf("%s %s, and then put back: %v", name, harm.name, o.err())
			}
		}
	}
	if t.Logf("%d kinds of damage were found at start, %d when read, and %d did no harm", atStart, whenRead, harmless); atStart == 0 {
		t.Error("no damage was found")
	}
}

// A start reads no bodies, so this damage is met only when a program wants the message.
func TestADamagedBodyStopsTheQueueManagerWhenItIsRead(t *testing.T) {
	p := planner{model: newModels(1)[0]}
	made := &plan{states: []*model{p.clone()}}
	for number := range 3 {
		msg := message{actor: p.actor, number: number << 14, length: 40_000, persistent: true}
		p.enqueue(sharedQueue, msg)
		made.states = append(made.states, p.clone())
		made.steps = append(made.steps, step{name: "put", run: func(r *program) error { return r.put(queueOD(sharedQueue), msg, false) }})
	}
	whole, work := vfs.NewCrashableMem(), workload{{plan: made}}
	testkit.Must(t, work.run(whole, nil, nil).err())
	_, o := check(whole, work.doubts(), nil) // which moves the log into a table
	testkit.Must(t, o.err())
	table, content, at := findInTable(t, whole, p.queues[sharedQueue][1].body()[35000:35020])
	spoilt := slices.Clone(content)
	spoilt[at] ^= 1

	for name, options := range map[string]int32{"get": mqi.MQGMO_NO_SYNCPOINT, "get under syncpoint": mqi.MQGMO_SYNCPOINT, "browse": mqi.MQGMO_BROWSE_NEXT} {
		t.Run(name, func(t *testing.T) {
			disk := copyOf(whole)
			replaceFile(t, disk, table, spoilt)
			got, o := readUntilStopped(t, disk, options)
			testkit.Must(t, checkDamageReport(o))
			if got != 1 || !strings.Contains(o.stop.Error(), table) {
				t.Errorf("%d messages were read, want 1 and then a report that names %s: %v", got, table, o.stop)
			}
			// The call that failed must have removed nothing.
			replaceFile(t, disk, table, content)
			want := p.clone()
			if options == mqi.MQGMO_NO_SYNCPOINT {
				want.take(sharedQueue, noUnit)
			}
			_, o = check(disk, []doubt{{plan: &plan{states: []*model{want}}}}, nil)
			testkit.Must(t, o.err())
		})
	}
}

func findInTable(t *testing.T, disk vfs.FS, wanted []byte) (path string, content []byte, at int) {
	names, err := disk.List(storeDir)
	testkit.Must(t, err)
	for _, name := range names {
		path = disk.PathJoin(storeDir, name)
		content = readFile(t, disk, path)
		if at = bytes.Index(content, wanted); at >= 0 && !strings.HasSuffix(name, ".log") {
			return path, content, at
		}
	}
	t.Fatalf("the bytes are in none of %v", names)
	return "", nil, 0
}

func readUntilStopped(t *testing.T, disk vfs.FS, options int32) (count int, o outcome) {
	q, err := start(disk, nil)
	testkit.Must(t, err)
	defer func() { o.stop = q.stop() }()
	r, err := q.connect("")
	testkit.Must(t, err)
	from, err := r.openQueue(noUnit, sharedQueue)
	testkit.Must(t, err)
	for ; ; count++ {
		msg, err := r.next(&from, options, nil)
		if err != nil {
			<-q.Done()
		}
		if msg == nil {
			return count, outcome{work: err}
		}
	}
}
