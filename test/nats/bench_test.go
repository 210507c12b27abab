package nats

import (
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const (
	benchBytes     = 2400
	benchRounds    = 3
	mostPublishers = 16
)

var eachPublisher = flag.Int("messages", 100, "a round has 16 times so many messages, and twice so many for latency")

// flow is one way to carry persistent messages from publishers to subscribers.
type flow struct{ publishers, subscribers []func() error }

// run returns the messages a second that reach every subscriber.
func (f *flow) run(b *testing.B, publishers int) float64 {
	var running sync.WaitGroup
	messages, began := mostPublishers**eachPublisher, time.Now()
	repeat := func(step func() error, times int) {
		running.Go(func() {
			for range times {
				if err := step(); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	for _, publish := range f.publishers[:publishers] {
		repeat(publish, messages/publishers)
	}
	for _, receive := range f.subscribers {
		repeat(receive, messages)
	}
	running.Wait()
	return float64(messages) / time.Since(began).Seconds()
}

// latency returns the median time, in ms, from a publish until every subscriber has it.
func (f *flow) latency(b *testing.B) float64 {
	var times []float64
	for range 2 * *eachPublisher {
		began := time.Now()
		testkit.Must(b, f.publishers[0]())
		for _, receive := range f.subscribers {
			testkit.Must(b, receive())
		}
		times = append(times, time.Since(began).Seconds()*1000)
	}
	return median(times)
}

func median(values []float64) float64 { slices.Sort(values); return values[len(values)/2] }

func throughEmcue(b *testing.B, urls string, subscribers int) (f flow) {
	a := serve(b, "A", urls, sharePrice)
	for i := range subscribers {
		out, buffer := serve(b, fmt.Sprint("S", i), urls, subscribe).open("", "OUT", mqi.MQOO_INPUT_SHARED), make([]byte, benchBytes)
		f.subscribers = append(f.subscribers, func() error { _, err := get(out, buffer); return err })
	}
	a.awaitProxies(subscribers)
	for range mostPublishers {
		topic, data := a.openTopic("price/tea"), make([]byte, benchBytes)
		f.publishers = append(f.publishers, func() error { return put(topic, data) })
	}
	return f
}

// throughBareNATS waits for each publish to be acknowledged, as MQPUT does. Its consumers do not wait for their acknowledgements, as MQGET does.
func throughBareNATS(b *testing.B, urls string, replicas, subscribers int) (f flow) {
	stream := testkit.Value(openJetStream(b, urls).CreateStream(b.Context(), jetstream.StreamConfig{Name: "bare", Replicas: replicas, Retention: jetstream.InterestPolicy}))(b)
	for i := range subscribers {
		testkit.Value(stream.CreateConsumer(b.Context(), jetstream.ConsumerConfig{Durable: fmt.Sprint("s", i), AckPolicy: jetstream.AckExplicitPolicy}))(b)
		messages := testkit.Value(testkit.Value(openJetStream(b, urls).Consumer(b.Context(), "bare", fmt.Sprint("s", i)))(b).Messages())(b)
		b.Cleanup(messages.Stop)
		f.subscribers = append(f.subscribers, func() error {
			m, err := messages.Next()
			if err != nil {
				return err
			}
			return m.Ack()
		})
	}
	for range mostPublishers {
		js, data := openJetStream(b, urls), make([]byte, benchBytes)
		f.publishers = append(f.publishers, func() error { _, err := js.Publish(b.Context(), "bare", data); return err })
	}
	return f
}

// BenchmarkDelivery alternates between emcue and bare JetStream on the same servers, and reports the median of the rounds' ratios.
func BenchmarkDelivery(b *testing.B) {
	for _, shape := range []struct{ servers, subscribers int }{{1, 2}, {3, 1}, {3, 2}, {3, 4}} {
		b.Run(fmt.Sprintf("servers=%d/subscribers=%d", shape.servers, shape.subscribers), func(b *testing.B) {
			_, urls := startNATS(b, shape.servers)
			ours, bare := throughEmcue(b, urls, shape.subscribers), throughBareNATS(b, urls, shape.servers, shape.subscribers)
			compare := func(unit string, measure func(*flow) float64) {
				var figures, ratios []float64
				for range benchRounds {
					figure := measure(&ours)
					figures, ratios = append(figures, figure), append(ratios, figure/measure(&bare))
				}
				b.ReportMetric(median(figures), unit)
				b.ReportMetric(median(ratios), unit+":bare")
			}
			compare("1pub-msg/s", func(f *flow) float64 { return f.run(b, 1) })
			compare("16pub-msg/s", func(f *flow) float64 { return f.run(b, mostPublishers) })
			compare("latency-ms", func(f *flow) float64 { return f.latency(b) })
			b.ReportMetric(0, "ns/op")
		})
	}
}
