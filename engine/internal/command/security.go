package command

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func refreshSecurity(r *request) mq.Result {
	if r.Name != "" && r.Name != "*" {
		return mq.Fail(mq.MQRCCF_OBJECT_NAME_ERROR, "REFRESH SECURITY takes (*) or no name")
	}
	switch r.Options["TYPE"].Int() {
	case mq.MQSECTYPE_SSL:
		if network := r.manager.Network; network != nil {
			return network.RefreshTLS()
		}
	case mq.MQSECTYPE_CONNAUTH:
		r.manager.Admission.Refresh()
		if lockout := r.manager.Admission.Lockout(); lockout != "" {
			r.note = "From now on " + lockout
		}
	default:
		r.manager.Guard.Directory.Refresh()
	}
	return mq.OK
}

// notePasswordDemand warns when a change to CONNAUTH or its object is going to keep programs out.
func (r *request) notePasswordDemand() {
	if _, chosen := r.Setting(mq.MQCA_CONN_AUTH); !chosen && r.kind().Class() != attr.ClassAuthInfo {
		return
	}
	if lockout := r.manager.Admission.Lockout(); lockout != "" && (r.kind() == attr.QMgr || r.Name == r.manager.Catalog.QMgr().Text(mq.MQCA_CONN_AUTH)) {
		r.note = "After REFRESH SECURITY TYPE(CONNAUTH) or a restart, " + lockout
	}
}
