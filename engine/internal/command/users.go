package command

import (
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/keys/password"
	"github.com/emcue-mq/emcue/internal/mq"
)

func setUser(r *request) mq.Result {
	name := r.Options["NAME"].Text()
	var groups []string
	if list, given := r.Options["GROUP"]; given {
		groups = append([]string{}, list.Texts()...)
	}
	for _, each := range append([]string{name}, groups...) {
		if err := admin.CheckUserName(each); err != nil {
			return mq.Fail(mq.MQRCCF_ATTR_VALUE_ERROR, err.Error())
		}
	}
	text, given := r.Options["HASH"]
	if !given {
		return r.manager.Admission.SetUser(name, nil, groups)
	}
	hash, err := password.Parse(text.Text())
	if err != nil {
		return mq.Fail(mq.MQRCCF_ATTR_VALUE_ERROR, err.Error())
	}
	return r.manager.Admission.SetUser(name, &hash, groups)
}

func deleteUser(r *request) mq.Result {
	result := r.manager.Admission.DeleteUser(r.Options["NAME"].Text())
	if result.Reason == mq.MQRC_UNKNOWN_ENTITY && r.On("IGNSTATE") {
		return mq.OK
	}
	return result
}

func reportUsers(r *request) (any, mq.Result) {
	return report.Users{QueueManager: r.manager.Name(), Users: r.manager.Admission.Users()}, mq.OK
}
