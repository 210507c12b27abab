// Package nats runs the emcue binary against real NATS servers, as processes on loopback that can be killed.
// It is a module of its own, so that emcue's does not require nats-server.
package nats
