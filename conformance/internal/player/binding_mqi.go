//go:build !ibmmq

package player

import binding "github.com/emcue-mq/emcue/mqi"

// Binding names the Go API that this build calls.
const Binding = "mqi"

type (
	mqCBD         = binding.MQCBD
	mqCBC         = binding.MQCBC
	mqGMO         = binding.MQGMO
	queueManager  = binding.MQQueueManager
	object        = binding.MQObject
	mqReturn      = binding.MQReturn
	mqMD          = binding.MQMD
	mqOD          = binding.MQOD
	mqCNO         = binding.MQCNO
	mqCD          = binding.MQCD
	mqSCO         = binding.MQSCO
	mqCSP         = binding.MQCSP
	messageHandle = binding.MQMessageHandle
)

var (
	newCBD  = binding.NewMQCBD
	newCTLO = binding.NewMQCTLO
	connx   = binding.Connx
	newCNO  = binding.NewMQCNO
	newCD   = binding.NewMQCD
	newSCO  = binding.NewMQSCO
	newCSP  = binding.NewMQCSP
	newOD   = binding.NewMQOD
	newMD   = binding.NewMQMD
	newPMO  = binding.NewMQPMO
	newGMO  = binding.NewMQGMO
	newSD   = binding.NewMQSD
	newSRO  = binding.NewMQSRO
	newSTS  = binding.NewMQSTS
	newBO   = binding.NewMQBO
	newCMHO = binding.NewMQCMHO
	newDMHO = binding.NewMQDMHO
	newSMPO = binding.NewMQSMPO
	newIMPO = binding.NewMQIMPO
	newDMPO = binding.NewMQDMPO
	newPD   = binding.NewMQPD
)
