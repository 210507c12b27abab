package keys

import (
	"crypto/tls"
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// channelDomain only marks a server name as a channel's. It is never looked up.
const channelDomain = ".chl.mq.ibm.com"

// serverNameOf encodes a channel's name as IBM does, so that routers set up for IBM MQ keep working.
func serverNameOf(channel string) string {
	var name strings.Builder
	for _, c := range []byte(channel) {
		if 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "%02x-", c)
		}
	}
	return strings.ToLower(name.String()) + channelDomain
}

// ChannelOf returns the channel that a client names by SNI, or "". It chooses a certificate and proves nothing:
// the client may go on to ask for another channel.
func ChannelOf(hello *tls.ClientHelloInfo) string {
	serverName := strings.ToLower(hello.ServerName)
	var channel []byte
	for rest := strings.ToUpper(strings.TrimSuffix(serverName, channelDomain)); rest != ""; rest = rest[1:] {
		c := rest[0]
		if len(rest) >= 3 && rest[2] == '-' {
			code, err := strconv.ParseUint(rest[:2], 16, 7)
			if err != nil || code <= ' ' {
				return ""
			}
			c, rest = byte(code), rest[2:]
		}
		channel = append(channel, c)
	}
	if len(channel) > mq.MQ_CHANNEL_NAME_LENGTH || serverNameOf(string(channel)) != serverName {
		return ""
	}
	return string(channel)
}
