/*
 * The C end of the mapping's tests. It prints what it gets as lines of name=value, with bytes in hexadecimal.
 *
 *   peer put QUEUE [name=value...]   peer get QUEUE [convert] [handle]   peer subscribe TOPIC
 *   peer publish TOPIC [name=value...]
 */
#include <cmqc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static MQHCONN connection;
static MQLONG completion, reason;
static MQBYTE data[65536];

static void check(const char *call) {
  if (completion != MQCC_OK) {
    fprintf(stderr, "%s gave %d\n", call, (int)reason);
    exit(1);
  }
}

static MQLONG parse_hex(const char *text, MQBYTE *out, size_t room) {
  size_t length = 0;
  while (length < room && sscanf(text + 2 * length, "%2hhx", out + length) == 1) length++;
  return (MQLONG)length;
}

static void print_hex(const char *name, const MQBYTE *bytes, MQLONG length) {
  printf("%s=", name);
  for (MQLONG i = 0; i < length; i++) printf("%02x", bytes[i]);
  printf("\n");
}

static void pad(char *field, size_t width, const char *text) {
  memset(field, ' ', width);
  memcpy(field, text, strlen(text) < width ? strlen(text) : width);
}

static MQHOBJ open_object(MQLONG type, char *name, MQLONG options) {
  MQOD od = {MQOD_DEFAULT};
  MQHOBJ object;
  od.Version = MQOD_VERSION_4;
  od.ObjectType = type;
  if (type == MQOT_TOPIC) {
    od.ObjectString.VSPtr = name;
    od.ObjectString.VSLength = MQVS_NULL_TERMINATED;
  } else {
    pad(od.ObjectName, sizeof od.ObjectName, name);
  }
  MQOPEN(connection, &od, options, &object, &completion, &reason);
  check("MQOPEN");
  return object;
}

static MQHMSG new_handle(void) {
  MQCMHO options = {MQCMHO_DEFAULT};
  MQHMSG handle;
  MQCRTMH(connection, &options, &handle, &completion, &reason);
  check("MQCRTMH");
  return handle;
}

static void set_property(MQHMSG handle, char *name, MQLONG type, void *value, MQLONG length) {
  MQSMPO options = {MQSMPO_DEFAULT};
  MQPD descriptor = {MQPD_DEFAULT};
  MQCHARV full = {MQCHARV_DEFAULT};
  full.VSPtr = name;
  full.VSLength = MQVS_NULL_TERMINATED;
  MQSETMP(connection, handle, &options, &full, &descriptor, type, length, value, &completion, &reason);
  check("MQSETMP");
}

static void put(MQLONG type, char *name, char **settings) {
  MQMD md = {MQMD_DEFAULT};
  MQPMO pmo = {MQPMO_DEFAULT};
  MQLONG length = 0;
  pmo.Version = MQPMO_VERSION_3;
  pmo.Options = MQPMO_NO_SYNCPOINT;
  pmo.NewMsgHandle = new_handle();
  for (; *settings; settings++) {
    char *key = *settings, *value = strchr(key, '=');
    *value++ = 0;
    MQLONG number = atoi(value);
    if (!strcmp(key, "Data")) length = parse_hex(value, data, sizeof data);
    else if (!strcmp(key, "Format")) pad(md.Format, sizeof md.Format, value);
    else if (!strcmp(key, "ReplyToQ")) pad(md.ReplyToQ, sizeof md.ReplyToQ, value);
    else if (!strcmp(key, "CodedCharSetId")) md.CodedCharSetId = number;
    else if (!strcmp(key, "Encoding")) md.Encoding = number;
    else if (!strcmp(key, "MsgType")) md.MsgType = number;
    else if (!strcmp(key, "CorrelId")) parse_hex(value, md.CorrelId, sizeof md.CorrelId);
    else if (!strcmp(key, "GroupId")) parse_hex(value, md.GroupId, sizeof md.GroupId);
    else if (!strcmp(key, "MsgSeqNumber")) md.MsgSeqNumber = number;
    else if (!strcmp(key, "MsgFlags")) md.MsgFlags = number;
    else if (!strncmp(key, "int:", 4)) set_property(pmo.NewMsgHandle, key + 4, MQTYPE_INT32, &number, sizeof number);
    else if (!strncmp(key, "text:", 5)) set_property(pmo.NewMsgHandle, key + 5, MQTYPE_STRING, value, (MQLONG)strlen(value));
    else {
      fprintf(stderr, "%s is no setting\n", key);
      exit(2);
    }
  }
  /* With version 1 the queue manager does not check headers, so damaged ones can be put. */
  md.Version = md.MsgFlags ? MQMD_VERSION_2 : MQMD_VERSION_1;
  MQPUT(connection, open_object(type, name, MQOO_OUTPUT), &md, &pmo, length, data, &completion, &reason);
  check("MQPUT");
  print_hex("MsgId", md.MsgId, sizeof md.MsgId);
}

/* Each is printed as its type's number, a colon and its value as a string. */
static void print_properties(MQHMSG handle) {
  MQIMPO options = {MQIMPO_DEFAULT};
  MQPD descriptor = {MQPD_DEFAULT};
  MQCHARV all = {MQPROP_INQUIRE_ALL};
  char name[256], value[1024];
  options.ReturnedName.VSPtr = name;
  options.ReturnedName.VSBufSize = sizeof name;
  for (MQLONG step = MQIMPO_INQ_FIRST;; step = MQIMPO_INQ_NEXT) {
    MQLONG type = MQTYPE_AS_SET, string = MQTYPE_STRING, length;
    options.Options = step;
    MQINQMP(connection, handle, &options, &all, &descriptor, &type, sizeof value, value, &length, &completion, &reason);
    if (reason == MQRC_PROPERTY_NOT_AVAILABLE) return;
    check("MQINQMP");
    options.Options = MQIMPO_INQ_PROP_UNDER_CURSOR | MQIMPO_CONVERT_TYPE;
    MQINQMP(connection, handle, &options, &all, &descriptor, &string, sizeof value, value, &length, &completion, &reason);
    check("MQINQMP");
    printf("property %.*s=%d:%.*s\n", (int)options.ReturnedName.VSLength, name, (int)type, (int)length, value);
  }
}

static MQMD get(MQHOBJ queue, MQLONG options, MQHMSG handle, MQLONG *length) {
  MQMD md = {MQMD_DEFAULT};
  MQGMO gmo = {MQGMO_DEFAULT};
  md.Version = MQMD_VERSION_2;
  md.CodedCharSetId = 1208;
  gmo.Version = MQGMO_VERSION_4;
  gmo.Options = options | MQGMO_WAIT | MQGMO_NO_SYNCPOINT;
  gmo.MatchOptions = MQMO_NONE;
  gmo.WaitInterval = 20000;
  gmo.MsgHandle = handle;
  MQGET(connection, queue, &md, &gmo, sizeof data, data, length, &completion, &reason);
  check("MQGET");
  return md;
}

static void get_and_print(char *name, char **words) {
  MQLONG options = MQGMO_NONE, length;
  MQHMSG handle = MQHM_NONE;
  for (; *words; words++) {
    if (!strcmp(*words, "handle")) handle = new_handle();
    if (!strcmp(*words, "convert")) options |= MQGMO_CONVERT;
    if (!strcmp(*words, "group")) options |= MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE;
  }
  MQMD md = get(open_object(MQOT_Q, name, MQOO_INPUT_SHARED), options, handle, &length);
#define NUMBER(field) printf(#field "=%d\n", (int)md.field)
#define TEXT(field) printf(#field "=%.*s\n", (int)sizeof md.field, md.field)
#define BYTES(field) print_hex(#field, md.field, sizeof md.field)
  NUMBER(Report), NUMBER(MsgType), NUMBER(Expiry), NUMBER(Feedback), NUMBER(Encoding), NUMBER(CodedCharSetId);
  NUMBER(Priority), NUMBER(Persistence), NUMBER(MsgSeqNumber), NUMBER(MsgFlags);
  TEXT(Format), TEXT(ReplyToQ), TEXT(ReplyToQMgr), TEXT(UserIdentifier), TEXT(ApplIdentityData), TEXT(PutApplName);
  BYTES(MsgId), BYTES(CorrelId), BYTES(GroupId);
  print_hex("Data", data, length);
  if (handle != MQHM_NONE) print_properties(handle);
}

/* It subscribes under each CorrelId pattern, says that it is ready, and shows one publication from each. */
static void subscribe(char *topic) {
  const char *patterns[] = {"generated", "chosen", "publishers"};
  MQHOBJ queues[] = {MQHO_NONE, MQHO_NONE, MQHO_NONE};
  MQHOBJ subscription;
  char name[32];
  for (int i = 0; i < 3; i++) {
    MQSD sd = {MQSD_DEFAULT};
    sd.Options = MQSO_CREATE | MQSO_NON_DURABLE | (i == 0 ? MQSO_MANAGED : MQSO_SET_CORREL_ID);
    sd.ObjectString.VSPtr = topic;
    sd.ObjectString.VSLength = MQVS_NULL_TERMINATED;
    if (i == 1) memcpy(sd.SubCorrelId, "chosen", 6);
    if (i > 0) queues[i] = open_object(MQOT_Q, i == 1 ? "CHOSEN" : "PUBLISHERS", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    MQSUB(connection, &sd, &queues[i], &subscription, &completion, &reason);
    check("MQSUB");
    snprintf(name, sizeof name, "%s SubCorrelId", patterns[i]);
    print_hex(name, sd.SubCorrelId, sizeof sd.SubCorrelId);
  }
  printf("ready=\n");
  fflush(stdout);
  for (int i = 0; i < 3; i++) {
    MQLONG length;
    MQHMSG handle = new_handle();
    MQMD md = get(queues[i], MQGMO_NONE, handle, &length);
    snprintf(name, sizeof name, "%s CorrelId", patterns[i]);
    print_hex(name, md.CorrelId, sizeof md.CorrelId);
    MQIMPO options = {MQIMPO_DEFAULT};
    MQPD descriptor = {MQPD_DEFAULT};
    MQCHARV property = {MQCHARV_DEFAULT};
    MQLONG type = MQTYPE_STRING;
    property.VSPtr = "JMSCorrelationID";
    property.VSLength = MQVS_NULL_TERMINATED;
    MQINQMP(connection, handle, &options, &property, &descriptor, &type, sizeof data, data, &length, &completion, &reason);
    check("MQINQMP");
    printf("%s JMSCorrelationID=%.*s\n", patterns[i], (int)length, (char *)data);
  }
}

int main(int count, char **arguments) {
  MQCHAR48 any = "";
  if (count < 3) return 2;
  MQCONN(any, &connection, &completion, &reason);
  check("MQCONN");
  if (!strcmp(arguments[1], "put")) put(MQOT_Q, arguments[2], arguments + 3);
  else if (!strcmp(arguments[1], "publish")) put(MQOT_TOPIC, arguments[2], arguments + 3);
  else if (!strcmp(arguments[1], "get")) get_and_print(arguments[2], arguments + 3);
  else if (!strcmp(arguments[1], "subscribe")) subscribe(arguments[2]);
  else return 2;
  MQDISC(&connection, &completion, &reason);
  check("MQDISC");
  return 0;
}
