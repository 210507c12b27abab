package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// maxHostedBytes bounds the cluster topics of one member, as they stand on its card.
	maxHostedBytes = 256 << 10
	// maxInterests is how many topic strings a card names. A member that has more asks for everything.
	maxInterests = 10_000
)

// card is what a member tells the others.
type card struct {
	qmid, release string
	run           int64
	// durable says that the member has a store, and gone that it has left for good.
	durable, gone bool
	topics        []*attr.Object
	interests     []pubsub.Interest
	// membership is nil for a member with no cluster definitions, and for one of an earlier release.
	membership *membership
}

const (
	tagCardQMID store.Tag = iota + 1
	tagCardRelease
	tagCardReads // the highest protocolVersion
	tagCardRun
	tagCardDurable
	tagCardGone
	tagCardTopic // repeated, as are the next two
	tagCardInterest
	tagCardCharacterInterest
	tagCardMembership
)

func (k *card) encode() []byte {
	b := envelope(256).Text(tagCardQMID, k.qmid).Text(tagCardRelease, k.release).Int(tagCardReads, protocolVersion).
		Int(tagCardRun, k.run).Int(tagCardDurable, transfer.OneIf(k.durable)).Int(tagCardGone, transfer.OneIf(k.gone))
	for _, d := range k.topics {
		b = b.Bytes(tagCardTopic, encodeObject(d))
	}
	for _, interest := range k.interests {
		tag := tagCardInterest
		if interest.ByCharacter {
			tag = tagCardCharacterInterest
		}
		b = b.Text(tag, interest.Topic)
	}
	if k.membership != nil {
		b = b.Bytes(tagCardMembership, k.membership.encode())
	}
	return b
}

func decodeCard(data []byte) (*card, error) {
	k := &card{}
	interest := func(byCharacter bool) func(store.Field) error {
		return func(f store.Field) error {
			if len(f) == 0 || len(f) > mq.MaxVarStringLength+len("/#") || len(k.interests) == maxInterests {
				return errors.New("it has too many interests, or one that is no topic string")
			}
			k.interests = append(k.interests, pubsub.Interest{Topic: string(f), ByCharacter: byCharacter})
			return nil
		}
	}
	err := fields{
		tagCardQMID: &k.qmid, tagCardRelease: &k.release, tagCardRun: &k.run, tagCardDurable: &k.durable, tagCardGone: &k.gone,
		tagCardInterest: interest(false), tagCardCharacterInterest: interest(true),
		tagCardTopic: func(f store.Field) error {
			d, err := decodeTopic(f)
			k.topics = append(k.topics, d)
			return err
		},
		tagCardMembership: func(f store.Field) (err error) {
			k.membership, err = decodeMembership(f)
			return err
		},
	}.open(data)
	if err == nil && (k.qmid == "" || len(k.qmid) > mq.MQ_Q_MGR_IDENTIFIER_LENGTH || len(k.release) > mq.MQ_VERSION_LENGTH) {
		err = errors.New("it has no proper QMID or version")
	}
	return k, err
}

func decodeTopic(data []byte) (*attr.Object, error) {
	d, err := decodeObject(attr.Topic, data)
	if err == nil && !catalog.IsClusterTopic(d) {
		err = fmt.Errorf("%q is no cluster topic", d.Name())
	}
	return d, err
}

// CheckHosted implements catalog.Cluster.
func (c *Cluster) CheckHosted(topics []*attr.Object) mq.Result {
	total := 0
	for _, d := range topics {
		total += len(encodeObject(d))
	}
	if total > maxHostedBytes {
		return mq.Failf(mq.MQRCCF_OBJECT_LIMIT_EXCEEDED,
			"one member's cluster topics may take %d KB; share a higher branch instead, or define this one on another member", maxHostedBytes>>10)
	}
	return mq.OK
}

// ownCard describes this member as it is now.
func (c *Cluster) ownCard() *card {
	k := &card{qmid: c.qmid, release: c.Catalog.QMgr().Text(mq.MQCA_VERSION), run: c.run, durable: c.Env.Journal.Durable()}
	k.topics, _ = c.Catalog.ClusterTopics()
	slices.SortFunc(k.topics, byName)
	k.membership = c.withQueues(c.view().own)
	return k
}

// encodeOwnCard asks for every publication if the member's interests do not fit. It then picks for itself. It needs c.directory.
func (c *Cluster) encodeOwnCard() []byte {
	admitted := c.isAdmitted() // first, so that the card then has all that the scripts defined
	k := c.ownCard()
	if !admitted && c.former != nil && c.former.topics != nil {
		k.topics = c.former.topics
	}
	if !admitted && c.former != nil && c.former.membership != nil {
		k.membership = c.former.membership
	}
	k.interests = c.Broker.Interests()
	if len(k.interests) <= maxInterests {
		if data := k.encode(); len(data) <= c.link.MaxFrame() {
			return data
		}
	}
	k.interests = []pubsub.Interest{{Topic: "#"}}
	return k.encode()
}
