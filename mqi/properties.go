package mqi

import (
	"bytes"
	"encoding/binary"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// MQMessageHandle is a handle to the properties of a message.
type MQMessageHandle struct {
	hmsg mq.Hmsg
	qm   *MQQueueManager
}

// MQIMPO is the options for reading a property.
type MQIMPO struct {
	Options      int32
	ReturnedName string
	TypeString   string
}

// NewMQIMPO returns the default options for InqMP.
func NewMQIMPO() *MQIMPO { return &MQIMPO{Options: MQIMPO_NONE} }

// IsUsableHandle reports whether h was created and has not been deleted.
func IsUsableHandle(h MQMessageHandle) bool {
	return h.qm != nil && h.hmsg != mq.MQHM_NONE && h.hmsg != mq.MQHM_UNUSABLE_HMSG
}

// GetValue returns the number of the message handle.
func (h *MQMessageHandle) GetValue() int64 { return int64(h.hmsg) }

// CrtMH creates a message handle, which lasts until DltMH or Disc.
func (qm *MQQueueManager) CrtMH(cmho *MQCMHO) (MQMessageHandle, error) {
	h := MQMessageHandle{qm: qm, hmsg: mq.MQHM_UNUSABLE_HMSG}
	if cmho == nil {
		return h, outcome("MQCRTMH", nilStructure(MQRC_CMHO_ERROR, "MQCMHO"))
	}
	result := client.CreateHandle(client.AnyThread, qm.handle(), new(mq.NewHandleOptions(mq.MQCMHO_STRUC_ID, cmho.Options)), &h.hmsg)
	return h, outcome("MQCRTMH", result)
}

func (h *MQMessageHandle) usable() bool { return h != nil && IsUsableHandle(*h) }

var errNoMessageHandle = mq.Fail(MQRC_HMSG_ERROR, "the MQMessageHandle did not come from a CrtMH that succeeded, or has been deleted")

// DltMH deletes the message handle.
func (h *MQMessageHandle) DltMH(dmho *MQDMHO) error {
	switch {
	case !h.usable():
		return outcome("MQDLTMH", errNoMessageHandle)
	case dmho == nil:
		return outcome("MQDLTMH", nilStructure(MQRC_DMHO_ERROR, "MQDMHO"))
	}
	result := client.DeleteHandle(client.AnyThread, h.qm.hconn, &h.hmsg, new(mq.NewHandleOptions(mq.MQDMHO_STRUC_ID, dmho.Options)))
	if !result.Failed() {
		h.hmsg = mq.MQHM_NONE
	}
	return outcome("MQDLTMH", result)
}

// SetMP sets a property to a string, []byte, bool, byte, signed integer or float.
// As in mq-golang, an int has 64 bits, and nil or a value of any other type sets a null.
func (h *MQMessageHandle) SetMP(smpo *MQSMPO, name string, pd *MQPD, value any) error {
	switch {
	case !h.usable():
		return outcome("MQSETMH", errNoMessageHandle) // mq-golang's spelling
	case smpo == nil:
		return outcome("MQSETMP", nilStructure(MQRC_SMPO_ERROR, "MQSMPO"))
	case pd == nil:
		return outcome("MQSETMP", nilStructure(MQRC_PD_ERROR, "MQPD"))
	}
	options := mq.SMPO{HandleOptions: mq.NewHandleOptions(mq.MQSMPO_STRUC_ID, smpo.Options), ValueEncoding: MQENC_NATIVE, ValueCCSID: MQCCSI_APPL}
	descriptor := mq.PD{HandleOptions: mq.NewHandleOptions(mq.MQPD_STRUC_ID, pd.Options), Support: pd.Support, Context: pd.Context, CopyOptions: pd.CopyOptions}
	kind, encoded := encodeProperty(value)
	return outcome("MQSETMP", client.SetProperty(client.AnyThread, h.qm.hconn, h.hmsg, &options, mq.VarString{Text: name}, &descriptor, kind, client.ArrayOf(encoded)))
}

// DltMP deletes a property.
func (h *MQMessageHandle) DltMP(dmpo *MQDMPO, name string) error {
	switch {
	case !h.usable():
		return outcome("MQDLTMP", errNoMessageHandle)
	case dmpo == nil:
		return outcome("MQDLTMP", nilStructure(MQRC_DMPO_ERROR, "MQDMPO"))
	}
	options := mq.NewHandleOptions(mq.MQDMPO_STRUC_ID, dmpo.Options)
	return outcome("MQDLTMP", client.DeleteProperty(client.AnyThread, h.qm.hconn, h.hmsg, &options, mq.VarString{Text: name}))
}

// maxInquiredValue is the buffer that mq-golang offers, so that a program tested here also works there.
const maxInquiredValue = 1024

// InqMP returns the name and value of a property. The name may end in the wildcard %.
// As in mq-golang, a value of over 1,024 bytes gives MQRC_PROPERTY_VALUE_TOO_BIG, and pd is left as it is.
func (h *MQMessageHandle) InqMP(impo *MQIMPO, _ *MQPD, name string) (string, any, error) {
	switch {
	case !h.usable():
		return "", nil, outcome("MQINQMP", errNoMessageHandle)
	case impo == nil:
		return "", nil, outcome("MQINQMP", nilStructure(MQRC_IMPO_ERROR, "MQIMPO"))
	}
	options := mq.IMPO{HandleOptions: mq.NewHandleOptions(mq.MQIMPO_STRUC_ID, impo.Options), RequestedEncoding: MQENC_NATIVE, RequestedCCSID: MQCCSI_APPL}
	p := mq.Property{Value: make([]byte, maxInquiredValue)}
	var length int32
	result := client.InquireProperty(client.AnyThread, h.qm.hconn, h.hmsg, &options, mq.VarString{Text: name}, new(mq.PD), &p.Type, client.ArrayOf(p.Value), &length)
	impo.ReturnedName, impo.TypeString = options.ReturnedName.Text, ""
	if err := outcome("MQINQMP", result); err != nil {
		return "", nil, err
	}
	p.Value = p.Value[:min(length, maxInquiredValue)] // MQIMPO_QUERY_LENGTH accepts any length
	return impo.ReturnedName, decodeProperty(&p), nil
}

// encodeProperty returns a Go value's MQI type and bytes. As in mq-golang, a value of any other type is a null.
func encodeProperty(value any) (kind int32, encoded []byte) {
	switch v := value.(type) {
	case string:
		return MQTYPE_STRING, []byte(v)
	case []byte:
		return MQTYPE_BYTE_STRING, v
	case bool:
		kind, value = MQTYPE_BOOLEAN, int32(0)
		if v {
			value = int32(1)
		}
	case int8, uint8:
		kind = MQTYPE_INT8
	case int16:
		kind = MQTYPE_INT16
	case int32:
		kind = MQTYPE_INT32
	case int64:
		kind = MQTYPE_INT64
	case int:
		kind, value = MQTYPE_INT64, int64(v)
	case float32:
		kind = MQTYPE_FLOAT32
	case float64:
		kind = MQTYPE_FLOAT64
	default:
		return MQTYPE_NULL, nil
	}
	encoded, _ = binary.Append(nil, binary.LittleEndian, value) // every type here has a fixed size
	return kind, encoded
}

func decodeProperty(p *mq.Property) any {
	switch p.Type {
	case MQTYPE_STRING:
		return string(p.Value)
	case MQTYPE_BYTE_STRING:
		return bytes.Clone(p.Value)
	case MQTYPE_BOOLEAN:
		return p.Int() != 0
	case MQTYPE_INT8:
		return int8(p.Int())
	case MQTYPE_INT16:
		return int16(p.Int())
	case MQTYPE_INT32:
		return int32(p.Int())
	case MQTYPE_INT64:
		return p.Int()
	case MQTYPE_FLOAT32:
		return float32(p.Float())
	case MQTYPE_FLOAT64:
		return p.Float()
	}
	return nil
}
