// Package control runs the life of message channels.
package control
