package admission

import (
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const unprovenAdministrator = " would let anybody be an administrator by saying so. Give the channel an MCAUSER who is not one, " +
	"or connect with a password from emcue user add, under ADOPTCTX(YES) and CHCKCLNT(REQDADM)."

func (h *hearing) suggest(warning string, commands ...string) {
	h.Fix = &report.Fix{MQSC: append([]string{}, commands...), Shell: []string{}, Warning: warning}
}

// suggestAccess offers the narrowest record that outranks the one that denies. It offers none to an administrator who has given no password.
func (h *hearing) suggestAccess(denier *rule, client string) {
	if h.QMgrName != "" {
		h.suggestAccessForPeer(denier)
		return
	}
	if h.policy.privileged(h.User) && !h.adopted {
		h.suggest("A record for this client" + unprovenAdministrator)
		return
	}
	if h.suggestRemoving(denier) {
		return
	}
	allowing := &rule{Object: attr.New(attr.UserMap, h.Channel).With(attr.Text(mq.MQCACH_CLIENT_USER_ID, client),
		attr.Text(mq.MQCACH_CONNECTION_NAME, h.Address), attr.Int(mq.MQIACH_USER_SOURCE, mq.MQUSRC_CHANNEL))}
	warning := "Without a password, anybody at that address can claim that user id."
	if h.adopted {
		allowing.Object, warning = allowing.With(attr.Int(mq.MQIA_CHECK_CLIENT_BINDING, mq.MQCHK_REQUIRED)), ""
	}
	if client == "" || !text.Printable(client) || allowing.checkEffect().Failed() {
		h.suggest("No record can name this client's user id. Connect with a user and a password.")
		return
	}
	h.suggest(warning, mqsc.SetRule(allowing.Object, "REPLACE"))
}

func (h *hearing) suggestAccessForPeer(denier *rule) {
	if h.policy.privileged(h.User) {
		h.suggest("The channel's MCAUSER is an administrator, and anybody can claim a queue manager's name. Admit the peer by its certificate, with TYPE(SSLPEERMAP).")
		return
	}
	if !h.suggestRemoving(denier) {
		allowing := attr.New(attr.QMgrMap, h.Channel).With(attr.Text(mq.MQCA_REMOTE_Q_MGR_NAME, h.QMgrName),
			attr.Text(mq.MQCACH_CONNECTION_NAME, h.Address), attr.Int(mq.MQIACH_USER_SOURCE, mq.MQUSRC_CHANNEL))
		h.suggest("Anybody at that address can claim that queue manager's name.", mqsc.SetRule(allowing, "REPLACE"))
	}
}

// suggestRemoving offers that for a record which only another certificate's could outrank, and reports whether it is one.
func (h *hearing) suggestRemoving(denier *rule) bool {
	if denier.Kind() != attr.SSLPeerMap || denier.Name() != h.Channel {
		return false
	}
	h.suggest("This lets in every certificate that the record covers.", mqsc.SetRule(denier.Object, "REMOVE"))
	return true
}

// suggestUnblocking offers the channel a list of its own. It never offers to let an administrator in without a password.
func (h *hearing) suggestUnblocking(others []string) {
	if len(others) == 0 {
		others = []string{"nobody"}
	}
	command := mqsc.SetRule(attr.New(attr.BlockUser, h.Channel).With(attr.Texts(listIDs[attr.BlockUser], others...)), "REPLACE")
	switch {
	case !h.policy.privileged(h.User):
		h.suggest("", command)
	case h.adopted && (h.check() == mq.MQCHK_REQUIRED || h.check() == mq.MQCHK_REQUIRED_ADMIN):
		h.suggest("This opens the channel to every administrator who gives a password.", command)
	default:
		h.suggest("Unblocking" + unprovenAdministrator)
	}
}
