package main

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// childCommand makes this program a server or a driver. The Go drivers follow driver/harness.c step for step.
const childCommand = "child"

// settings are a child's name=value arguments.
type settings []string

func (s settings) text(name string) string {
	for _, each := range s {
		if value, ok := strings.CutPrefix(each, name+"="); ok {
			return value
		}
	}
	return ""
}

func (s settings) number(name string) int {
	n, _ := strconv.Atoi(s.text(name)) // 0 if it is not given.
	return n
}

// roundTrip sends a request and returns its reply.
type roundTrip func(request []byte) ([]byte, error)

// A peerClient opens the ends of one process.
type peerClient interface {
	requester(thread int) (roundTrip, error)
	// responder answers in the background.
	responder(thread int) error
}

func runChild(role string, args []string) error {
	if role == "nats-server" {
		return serveNATS(args)
	}
	s := settings(args)
	client, known := map[string]peerClient{"nats": &natsClient{settings: s}, "rabbitmq": &rabbitClient{settings: s}}[role]
	switch {
	case known && slices.Contains(args, "request"):
		return measureRequests(client, s)
	case known && slices.Contains(args, "respond"):
		for thread := range s.number("threads") {
			if err := client.responder(thread); err != nil {
				return err
			}
		}
		return hold()
	}
	return fmt.Errorf("there is no child %s %v", role, args)
}

func hold() error {
	fmt.Println("ready")
	_, err := io.Copy(io.Discard, os.Stdin)
	return err
}

// exitOn ends a child from any of its goroutines.
func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

const noiseSize = 4 << 20

// A requester makes bodies that differ and do not compress, and checks each reply.
type requester struct {
	trip        roundTrip
	noise, body []byte
	thread      int
	sequence    int
}

func (r *requester) step() (time.Duration, error) {
	r.sequence++
	copy(r.body, r.noise[(r.thread*noiseSize/64+r.sequence*len(r.body))%noiseSize:])
	binary.LittleEndian.PutUint64(r.body, uint64(r.thread))
	binary.LittleEndian.PutUint64(r.body[8:], uint64(r.sequence))
	start := time.Now()
	reply, err := r.trip(r.body)
	if err == nil && !bytes.Equal(reply, r.body) {
		err = errors.New("a reply does not match its request")
	}
	return time.Since(start), err
}

func (r *requester) repeat(duration time.Duration) (times []time.Duration, rate float64) {
	start := time.Now()
	for len(times) == 0 || time.Since(start) < duration {
		took, err := r.step()
		exitOn(err)
		times = append(times, took)
	}
	return times, float64(len(times)) / time.Since(start).Seconds()
}

func measureRequests(client peerClient, s settings) error {
	noise := make([]byte, noiseSize+s.number("size"))
	rand.Read(noise)
	var requesters []*requester
	for thread := range s.number("threads") {
		trip, err := client.requester(thread)
		if err != nil {
			return err
		}
		r := &requester{trip: trip, noise: noise, body: make([]byte, s.number("size")), thread: thread}
		if _, err := r.step(); err != nil {
			return err
		}
		requesters = append(requesters, r)
	}
	var group sync.WaitGroup
	times, rates := make([][]time.Duration, len(requesters)), make([]float64, len(requesters))
	for i, r := range requesters {
		group.Go(func() {
			r.repeat(time.Duration(s.number("warmup")))
			times[i], rates[i] = r.repeat(time.Duration(s.number("duration")))
		})
	}
	group.Wait()
	all := slices.Concat(times...)
	slices.Sort(all)
	fmt.Println(sum(rates), int64(sum(all))/int64(len(all)), int64(all[len(all)*99/100]))
	return nil
}

func sum[T float64 | time.Duration](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}
